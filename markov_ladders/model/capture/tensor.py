"""Walks that knock each other home, followed as one tensor without forming their joint matrix.

The tensor has an axis for each seat, the mover's first. A turn acts on that axis and leaves it
last. All arithmetic is on non-negative floats, so each rounding errs by at most one unit times
the mass that passes through it, and errors made earlier never grow.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...basics.errors import LimitError
from ...basics.progress import task
from ...chain.weighted import Array, WeightedChain

UNIT = 2.0**-53 * 1.01
LEAK = 2.0**-56  # a circle of extra rolls is followed until less than this share is left


@dataclass(frozen=True, eq=False)
class PieceChain:
    """One walk's chain, whose ends are the goal and being out, and how it meets the others.

    Between turns a walk is in one of the first states, each on a site. An edge may strike a site,
    which sends every other walk there to the state `home`.
    """

    chain: WeightedChain
    sites: Array
    strikes: Array
    home: int

    @cached_property
    def has_traps(self) -> bool:
        return bool((self.chain.next > len(self.chain)).any())

    @property
    def positions(self) -> int:
        """The length of an axis: the states between turns, then being out if that can happen."""
        return len(self.sites) + self.has_traps


class _Edge(NamedTuple):
    target: int
    chance: float
    victims: tuple[int, ...]


class Play(NamedTuple):
    """A game up to its first finisher."""

    won: list[float]  # by turn, from turn 1
    others: list[Array]  # by winner, the tensor of the other seats, next to move first
    abandoned: float
    left: float
    error: float  # the most by which any sum of these can be wrong


class JointTensor:
    """Rows are the positions, and then the states that occur only within a turn."""

    def __init__(self, arena: PieceChain) -> None:
        self.arena, chain = arena, arena.chain
        self.size, resting = arena.positions, len(arena.sites)
        self._rows = len(chain) + arena.has_traps
        row = np.arange(len(chain) + 2) + arena.has_traps
        row[:resting], row[-2], row[-1] = np.arange(resting), -1, resting
        on_site: dict[int, tuple[int, ...]] = {}
        for position, site in enumerate(arena.sites.tolist()):
            on_site[site] = (*on_site.get(site, ()), position)
        self._extra: list[list[_Edge]] = [[] for _ in range(self._rows)]
        self._final: list[list[_Edge]] = [[] for _ in range(self._rows)]
        for (state, column), target in np.ndenumerate(chain.next):
            chance = chain.weights[column] / chain.denominator
            victims = on_site.get(int(arena.strikes[state, column]), ())
            edge = _Edge(int(row[target]), chance, victims)
            (self._final if chain.ticks[state, column] else self._extra)[row[state]].append(edge)
        if arena.has_traps:
            self._final[resting].append(_Edge(resting, 1.0, ()))
        self._groups = _groups(self._extra)
        self._striking, self._quiet, self._winning, self._victims = self._tabulate()

    def _tabulate(self) -> tuple[Array, Array, Array, dict[int, tuple[int, ...]]]:
        striking, quiet = np.zeros((2, self._rows, self.size))
        winning, victims = np.zeros(self._rows), {}
        for row, edges in enumerate(self._final):
            for edge in edges:
                if edge.target < 0:
                    winning[row] += edge.chance
                elif edge.victims:
                    striking[row, edge.target] += edge.chance
                    victims[edge.target] = edge.victims
                else:
                    quiet[row, edge.target] += edge.chance
        return striking, quiet, winning, victims

    def cost(self, seats: int) -> tuple[float, float]:
        """Estimates of the seconds for one turn, and of the bytes."""
        cells = float(self._rows * self.size ** (seats - 1))
        pushes = sum(map(len, self._extra))
        each = 2e-9 + 3e-11 * self.size + 2e-9 * pushes / self._rows
        return cells * each + 5e-6 * seats * (self.size + pushes), 40 * cells

    def roundings(self, seats: int) -> float:
        """The most that a unit of mass can expect in one turn."""
        targets = [edge.target for edges in self._extra for edge in edges]
        merging = np.bincount(targets, minlength=1).max() + 1
        again = max(sum(edge.chance for edge in edges) for edges in self._extra)
        laps = max(self._laps(group, seats) for group in self._groups)
        striking = (seats - 1) * max(map(len, self._victims.values()), default=0)
        rolls = 1 / (1 - again) if again < 0.99 else self._rows
        each = merging + again * (striking + 2 + laps * merging / 2)
        ending = (self._striking > 0).sum(axis=0).max() + (self._quiet > 0).sum(axis=0).max()
        return float(rolls * each + ending + len(self.arena.chain.weights) + striking + 2)

    def _strike(self, others: Array, victims: tuple[int, ...]) -> None:
        """Move the mass of every seat that is on a victim's position to the home position."""
        for axis in range(others.ndim):
            seat = others.swapaxes(0, axis)
            for victim in victims:
                seat[self.arena.home] += seat[victim]
                seat[victim] = 0

    def _carried(self, mass: Array, edge: _Edge) -> Array:
        carried = np.asarray(mass * edge.chance)
        self._strike(carried, edge.victims)
        return carried

    def _laps(self, group: list[int], seats: int) -> int:
        """Sweeps of a group of states until little is left, and every outcome has appeared.

        A run does no more than its part that visits each victim once, with no detour between.
        """
        inner = {row: [it for it in self._extra[row] if it.target in group] for row in group}
        if not any(inner.values()):
            return 0
        simple = all(len(edges) == 1 for edges in inner.values())
        left, laps = dict.fromkeys(group, 1.0), 0
        while sum(left.values()) > LEAK or laps <= seats * (1 if simple else len(group)):
            for row in group:
                mass = left.pop(row, 0.0)
                for edge in inner[row]:
                    left[edge.target] = left.get(edge.target, 0.0) + mass * edge.chance
            laps += 1
        return laps

    def _turn(self, tensor: Array, laps: list[int]) -> tuple[Array, Array]:
        """The others' positions if the mover wins, and if not, the next tensor. Spoils this one."""
        rest = tensor.shape[1:]
        rows = tensor
        if self._rows > self.size:
            rows = np.concatenate([tensor, np.zeros((self._rows - self.size, *rest))])
        for group, count in zip(self._groups, laps, strict=True):
            if count:
                self._circle(rows, group, count)
            for row in group:
                for edge in self._extra[row]:
                    if edge.target not in group:
                        rows[edge.target] += self._carried(rows[row], edge)
        flat = rows.reshape(self._rows, -1)
        following = (flat.T @ self._striking).reshape(*rest, self.size)
        for target, victims in self._victims.items():
            self._strike(following[..., target], victims)
        for target in np.flatnonzero(self._quiet.any(axis=0)).tolist():
            sources = np.flatnonzero(self._quiet[:, target])
            following[..., target] += (self._quiet[sources, target] @ flat[sources]).reshape(rest)
        near = np.flatnonzero(self._winning)
        return (self._winning[near] @ flat[near]).reshape(rest), following

    def _circle(self, rows: Array, group: list[int], laps: int) -> None:
        """Add the mass that comes round again within a group."""
        left = {row: rows[row] for row in group}
        gained: dict[int, Any] = dict.fromkeys(group, 0)
        for row in group * laps:
            if (mass := left.pop(row, None)) is not None:
                for edge in self._extra[row]:
                    if edge.target in gained:
                        carried = self._carried(mass, edge)
                        gained[edge.target] += carried
                        waiting = left.get(edge.target)
                        left[edge.target] = carried if waiting is None else waiting + carried
        for row, mass in gained.items():
            rows[row] += mass

    def play(self, tensor: Array, most_turns: int) -> Play:
        """Follow a game until what is left is less than its rounding error."""
        seats, mass = tensor.ndim, _total(tensor)
        laps = [self._laps(group, seats) for group in self._groups]
        each = self.roundings(seats) * UNIT + LEAK * sum(map(bool, laps))
        others = [np.zeros(tensor.shape[1:]) for _ in range(seats)]
        won: list[float] = []
        left, abandoned, exposure = mass, [], 0.0
        with task(f"Following {seats} players turn by turn") as report:
            while left > each * exposure / 4:
                if len(won) > most_turns:
                    raise LimitError("this game may go on for ever, or past the limit on work.")
                exposure += left
                winning, tensor = self._turn(tensor, laps)
                others[len(won) % seats] += winning
                won.append(_total(winning))
                if self.arena.has_traps:
                    abandoned.append(float(tensor[(-1,) * seats]))
                    tensor[(-1,) * seats] = 0
                left = _total(tensor)
                if left:
                    report(min(math.log(left / mass) / math.log(each * exposure / mass / 4), 1))
        summing = (seats * self.size + self._rows + len(won)) * UNIT * mass
        error = 1.01 * each * exposure + summing
        return Play(won, others, math.fsum(abandoned), left * 1.01, error)

    def patience(self, seats: int, most_rolls: int) -> int:
        """A bound on the steps that any state expects: m / (1 - s), if m steps leave at most s."""
        surviving = np.ones((self._rows,) + (self.size,) * (seats - 1))
        with task("Bounding the longest games") as report:
            for steps in range(1, most_rolls):
                if self.arena.has_traps:
                    surviving[(self.size - 1,) * seats] = 0
                rotated = np.ascontiguousarray(np.moveaxis(surviving[: self.size], -1, 0))
                earlier = np.zeros_like(surviving)
                for source, all_edges in ((surviving, self._extra), (rotated, self._final)):
                    for row, edges in enumerate(all_edges):
                        for edge in (edge for edge in edges if edge.target >= 0):
                            earlier[row] += self._seen(source[edge.target], edge)
                surviving = earlier
                worst = surviving.max() * (1 + steps * (len(self.arena.chain.weights) + 2) * UNIT)
                if worst < 0.9:
                    return math.ceil(steps / (1 - float(worst))) + 1
                report(min((1 - worst) * 10, 1))
        raise LimitError("this game may go on for ever, or past the limit on work.")

    def _seen(self, values: Array, edge: _Edge) -> Array:
        """The transpose of `_carried`."""
        seen = np.asarray(values * edge.chance)
        for axis in range(seen.ndim):
            seat = seen.swapaxes(0, axis)
            for victim in edge.victims:
                seat[victim] = seat[self.arena.home]
        return seen


def _total(tensor: Array) -> float:
    """Axis by axis, so that no sum is longer than an axis."""
    while tensor.ndim:
        tensor = tensor.sum(axis=0)
    return float(tensor)


def _groups(extra: list[list[_Edge]]) -> list[list[int]]:
    """Strongly connected groups of rows, each before those it leads to, and in walking order."""
    import networkx as nx

    graph = nx.DiGraph((row, edge.target) for row, edges in enumerate(extra) for edge in edges)
    graph.add_nodes_from(range(len(extra)))
    condensed = nx.condensation(graph)
    members = (condensed.nodes[group]["members"] for group in nx.topological_sort(condensed))
    return [list(nx.dfs_preorder_nodes(graph.subgraph(rows), min(rows))) for rows in members]
