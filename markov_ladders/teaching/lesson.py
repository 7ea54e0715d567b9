"""A game as a teacher solves it: its states, its telling rows, its equations and its matrices."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import networkx as nx
import numpy as np
from flint import fmpq

from ..basics import limits
from ..basics.errors import LimitError
from ..basics.numbers import Exact, Number
from ..chain.hitting_time import HittingTime
from ..chain.linear.gth import GthFactors, Tick
from ..chain.precision.ladder import AccuracyRequest, evaluate
from ..model.moves import MISSING, Move
from ..queries.absorption import Absorption, absorption
from ..queries.compiled import CompiledGame
from ..queries.length import Length, length
from ..queries.matrix import Matrix, exact, matrix
from ..queries.odds import odds
from ..queries.squares import position_distribution
from ..queries.summaries import Omissions
from ..simulation import simulate
from ..spec.rules import OVERSHOOTS

BLACKBOARD_STATES = 15  # up to here, every row and matrix is shown
TRIAL_GAMES = 10_000


class Equation(NamedTuple):
    """value(state) = constant + the sum of chance * value(other)."""

    state: int
    constant: Exact
    terms: dict[int, Exact]


class Run(NamedTuple):
    """The extra rolls of a turn that begins in `state`."""

    state: int
    path: list[Move]  # a shortest way round to the same state, or else the run itself
    returns: Exact  # the chance of coming round
    rolls: dict[int, Exact]  # the rolls that the turn expects to make from each state


class Lesson:
    """States are those of the move table. A state from which no end can be reached is stuck."""

    def __init__(self, compiled: CompiledGame) -> None:
        if compiled.board.squares > limits.PICTURE_SQUARES:
            raise LimitError(
                f"a lesson is limited to {limits.PICTURE_SQUARES:,} squares, and this board has "
                f"{compiled.board.squares:,}. Use a smaller board, or `analyze`."
            )
        self.compiled, self.table = compiled, compiled.moves
        table, chain = self.table, self.table.turns
        self.start = table.state(compiled.rules.start)
        reached = chain.reachable([self.start])
        self._leaving = chain.reaching(np.arange(chain.ends) + len(table))
        entered = np.zeros_like(reached)
        entered[table.next[table.ends_turn & reached[: len(table), None]]] = True
        entered[self.start] = True
        self.states: list[int] = np.flatnonzero((entered & self._leaving)[: len(table)]).tolist()
        self.stuck: list[int] = np.flatnonzero(entered & ~self._leaving).tolist()
        ends = (end for end in range(len(table), len(reached)) if reached[end])
        self.ends = sorted(ends, key=self.square)
        self.small = len(self.states) + len(self.stuck) <= BLACKBOARD_STATES
        self._tick = Tick(chain, fmpq)

    def square(self, state: int) -> int:
        return int(self.table.squares[state])

    def chance(self, move: Move) -> Exact:
        return Exact(move.throw.weight, self.table.turns.denominator)

    @cached_property
    def rolling(self) -> list[int]:
        """The states in which a turn begins with a roll."""
        return [state for state in self.states if self.table.streak[state] != MISSING]

    @cached_property
    def jump_row(self) -> int:
        """Early on the board, the row with the most jumps and, if it can be, no roll too high."""

        def interest(state: int) -> tuple[bool, int]:
            row = self.table.row(state)
            return all(it.how not in OVERSHOOTS for it in row), sum(len(it.path) > 1 for it in row)

        return max(self.rolling[:12], key=interest)

    @cached_property
    def overshoot_rows(self) -> list[int]:
        """The rows with too high a roll, first those in which it then takes a jump."""
        scores = {
            state: (any(len(it.path) > 1 for it in over), len({it.rest for it in row}))
            for state in self.rolling[-50:]
            for row in [self.table.row(state)]
            if (over := [move for move in row if move.how in OVERSHOOTS])
        }
        return sorted(scores, key=lambda state: scores[state], reverse=True)

    @cached_property
    def _extra_rolls(self) -> "nx.DiGraph":
        rows, columns = np.nonzero(~self.table.ends_turn)
        edges = np.column_stack([rows, self.table.next[rows, columns], columns]).tolist()
        return nx.DiGraph((tail, head, {"column": column}) for tail, head, column in edges)

    def run(self, state: int) -> Run:
        graph = self._extra_rolls
        routes = nx.shortest_path(graph, source=state)
        if back := [routes[last] for last in graph.predecessors(state) if last in routes]:
            path = [*min(back, key=len), state]
        else:
            path = max(routes.values(), key=len)
        moves = [
            self.table.move(tail, graph[tail][head]["column"])
            for tail, head in nx.utils.pairwise(path)
        ]
        chain = self.table.turns
        rolls = GthFactors(chain, ~chain.ticks, fmpq).solve_left({state: fmpq(1)})
        ordered = {it: exact(rolls[it]) for it in sorted(rolls, key=lambda it: len(routes[it]))}
        return Run(state, moves, exact(1 - 1 / rolls[state]), ordered)

    @cached_property
    def example_run(self) -> Run | None:
        """A short circle of extra rolls if there is one, and otherwise a short run."""
        graph = self._extra_rolls
        circles = (part for part in nx.strongly_connected_components(graph) if len(part) > 1)
        circling = set(nx.nodes_with_selfloops(graph)).union(*circles)
        states = [state for state in self.rolling if state in graph and graph.out_degree(state)]
        states = [state for state in states if state in circling] or states
        if not states:
            return None
        simplest = min(states[-50:], key=lambda it: abs(len(nx.descendants(graph, it)) - 1))
        return self.run(simplest)

    def has_run(self, state: int) -> bool:
        return not self.table.ends_turn[state].all()

    def turn_row(self, state: int) -> dict[int, Exact]:
        """Where a whole turn leads."""
        row = self._tick.after({state: fmpq(1)})
        return {to: exact(row[to]) for to in sorted(row, key=lambda it: (self.square(it), it))}

    def _row(self, state: int) -> tuple[Exact, dict[int, Exact]]:
        """The turns that one step takes, and where it leads: a turn, or on a large board a roll."""
        if self.small:
            return Exact(1), self.turn_row(state)
        turns, row = Fraction(0), dict[int, Fraction]()
        for move in self.table.row(state):
            turns += self.chance(move) * move.ends_turn
            row[move.next] = row.get(move.next, Fraction(0)) + self.chance(move)
        return Exact(turns), {target: Exact(row[target]) for target in sorted(row)}

    def _in_play(self, row: dict[int, Exact]) -> dict[int, Exact]:
        return {to: p for to, p in row.items() if to < len(self.table) and self._leaving[to]}

    def length_equation(self, state: int) -> Equation:
        turns, row = self._row(state)
        return Equation(state, turns, self._in_play(row))

    def finish_equation(self, state: int) -> Equation:
        _, row = self._row(state)
        return Equation(state, row.get(self.table.goal, Exact(0)), self._in_play(row))

    @cached_property
    def shown(self) -> list[int]:
        """The states whose equations are written out."""
        if self.small:
            return self.states
        telling = [self.start, self.jump_row, *self.overshoot_rows[:1]]
        return sorted({*telling, *([self.example_run.state] if self.example_run else [])})

    def turns_left(self, states: list[int]) -> dict[int, Number]:
        """The mean turns until the game is over, whether won, trapped or stuck."""
        playing = np.flatnonzero(self._leaving[: len(self.table)])
        labels = np.full(len(self._leaving), len(playing))
        labels[playing] = np.arange(len(playing))
        chain = self.table.turns.relabelled(playing, labels, ends=1)
        return self._moments(HittingTime(chain, labels[states], len(playing)), states, 1)

    @cached_property
    def turns_in_all(self) -> Number:
        """`turns_left` at the start."""
        return self.turns_left([self.start])[self.start]

    def finish_chances(self, states: list[int]) -> dict[int, Number]:
        return self._moments(HittingTime(self.table.turns, states, self.table.goal), states, 0)

    @staticmethod
    def _moments(hitting: HittingTime, states: list[int], power: int) -> dict[int, Number]:
        found = evaluate(
            lambda precision: [hitting.moment(it, power, precision) for it in hitting.starts],
            AccuracyRequest(),
        )
        return dict(zip(states, found, strict=True))

    @cached_property
    def matrix(self) -> Matrix:
        """By turns. Stuck states count as ends, so that N exists."""
        whole = matrix(self.compiled, self.compiled.rules.start, "turn", expand=False)
        stuck = {self.table.label(state) for state in self.stuck}
        states = [it._replace(absorbing=it.absorbing or it.label in stuck) for it in whole._sources]
        order = sorted(range(len(states)), key=lambda index: states[index].absorbing)
        rows = tuple({order.index(to): p for to, p in whole._rows[at].items()} for at in order)
        listed = tuple(states[index] for index in order)
        return replace(whole, _sources=listed, _targets=listed, _rows=rows)

    @cached_property
    def length(self) -> Length:
        return length(
            self.compiled, (self.compiled.rules.start,), "turns", "first", AccuracyRequest()
        )

    @cached_property
    def absorption(self) -> Absorption:
        return absorption(self.compiled, self.compiled.rules.start, (), AccuracyRequest())

    def position_distribution(self, turns: int) -> dict[int, Number]:
        chances = position_distribution(
            self.table, self.compiled.rules.start, turns, AccuracyRequest()
        )
        return {square: chance for square, chance in enumerate(chances) if chance}

    @cached_property
    def shortest_route(self) -> list[list[Move]]:
        """The moves of each turn of a shortest game, with as few rolls as that allows."""
        graph, table = nx.DiGraph(), self.table
        for (state, column), target in np.ndenumerate(table.next):
            weight = len(table) * int(table.ends_turn[state, column]) + 1
            if weight < graph.get_edge_data(state, target, {"weight": np.inf})["weight"]:
                graph.add_edge(state, int(target), weight=weight, column=column)
        turns: list[list[Move]] = [[]]
        for tail, head in nx.utils.pairwise(nx.dijkstra_path(graph, self.start, table.goal)):
            turns[-1].append(table.move(tail, graph[tail][head]["column"]))
            turns += [[]] * turns[-1][-1].ends_turn
        return turns[:-1]

    def without(self, jump: int) -> "Lesson":
        return Lesson(
            CompiledGame(self.compiled.board.with_jumps(remove=[jump]), self.compiled.rules)
        )

    @cached_property
    def first_seat(self) -> Number | None:
        """Its chance in a game of two, if that is quick to find."""
        starts, wanted = (self.compiled.rules.start,) * 2, AccuracyRequest(budget=5)
        return Omissions().unless_costly(
            "", lambda: odds(self.compiled, starts, False, wanted).win[0]
        )

    @cached_property
    def trial(self) -> float | None:
        """The mean of the finished games in a seeded simulation, if that is quick."""
        if not self.turns_in_all < 1000:
            return None
        turns = simulate(self.compiled, [self.compiled.rules.start], TRIAL_GAMES, seed=0).turns
        return float(turns[np.isfinite(turns)].mean()) if np.isfinite(turns).any() else None
