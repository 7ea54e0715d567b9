"""The choices that reach a goal in the least expected time, by policy iteration.

This is the stochastic shortest path problem (Bertsekas, "Dynamic Programming and Optimal Control",
volume 1, chapter 7). A policy picks one action in each state. It is *proper* if it surely reaches
the goal. Given a proper policy's means m, an action is worth its chance of a tick plus the expected
m after it. Switching to actions that are worth strictly less gives a better proper policy. When
there are none, m satisfies Bellman's equation, and the policy is the best.

Every comparison is proven: by fractions, or by bounds that do not overlap.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

import numpy as np
from flint import arb, fmpz
from scipy.sparse import csgraph, csr_array

from ..basics import limits
from ..basics.numbers import INFINITY
from .hitting_time import HittingTime
from .linear.vectors import Vector, pull
from .precision.balls import Real
from .precision.ladder import Precision, decide
from .weighted import Array, Mask, WeightedChain, edges_of


@dataclass(frozen=True, eq=False)
class DecisionProcess:
    """The edges of action a are from `offsets[a]` up to `offsets[a + 1]`, and `owner[a]` has it.

    A state's actions are together, in the order in which ties go. The first absorbing state is the
    goal, and any other makes the time infinite.
    """

    owner: Array
    offsets: Array
    target: Array
    weight: Array
    ticks: Mask
    absorbing: int

    @cached_property
    def first_action(self) -> Array:
        return np.flatnonzero(np.diff(self.owner, prepend=-1))

    def __len__(self) -> int:
        return len(self.first_action)

    @cached_property
    def actions(self) -> WeightedChain:
        """A row for each action. Its targets are still states, so it is no chain to be solved."""
        return WeightedChain(self.offsets, self.target, self.weight, self.ticks.astype(np.uint8), 0)

    def chain(self, policy: Array) -> WeightedChain:
        edges, offsets = edges_of(self.offsets, policy)
        tags = self.ticks[edges].astype(np.uint8)
        return WeightedChain(offsets, self.target[edges], self.weight[edges], tags, self.absorbing)


class BestPolicy:
    """`actions` has the best action of each state. Where no policy is proper, it is the first."""

    def __init__(self, process: DecisionProcess) -> None:
        self.process = process
        self.is_proper, self._usable, self.actions = _proper_policy(process)
        self._states = np.flatnonzero(self.is_proper)
        while len(self._states):
            self._hitting = HittingTime(process.chain(self.actions), self._states, len(process))
            is_best, changed = decide(self._improved, limits.MOST_SECONDS)
            if not is_best or process.chain(changed).reaching([len(process)])[self._states].all():
                self.actions = changed
            if is_best:
                break

    def values(self, actions: Sequence[int], precision: Precision) -> list[Real]:
        """For each action, the expected time if it is taken now and the best policy follows."""
        if not len(self._states):
            return [INFINITY] * len(actions)
        each = precision.for_many_values()
        worth, totals = self._worth(each), self.process.actions.totals
        return [
            Vector(worth.numerators, worth.denominator * int(totals[action]), worth.radius)[action]
            if self._usable[action]
            else INFINITY
            for action in actions
        ]

    def _worth(self, precision: Precision) -> Vector:
        """Each action's value, times its total weight. The radius is that of the value itself."""
        process, means = self.process, self._hitting.moments(1, precision)
        values = np.zeros(len(process) + process.absorbing, dtype=object)
        values[self._hitting.states] = means.numerators.astype(object)
        ticking = process.actions.by_state(process.weight * process.ticks, object)
        numerators = pull(process.actions, values) + ticking * means.denominator
        return Vector(numerators, means.denominator, means.radius)

    def _improved(self, precision: Precision) -> tuple[bool, Array] | None:
        """A better policy if one is proven. Else this one, with ties given to first actions."""
        process, worth = self.process, self._worth(precision)
        current = self.actions[process.owner]
        rivals = np.flatnonzero(self._usable & (np.arange(len(current)) != current))
        totals = process.actions.totals.astype(object)
        mine, theirs = totals[current[rivals]], totals[rivals]
        gain = worth.numerators[current[rivals]] * theirs - worth.numerators[rivals] * mine
        doubt = 0 if worth.radius is None else _ceiling(2 * worth.radius * worth.denominator)
        margin = mine * theirs * doubt
        is_better = gain > margin
        if is_better.any():
            by_gain = np.argsort(gain[is_better] // (mine * theirs)[is_better], kind="stable")
            return False, self._switched(rivals[is_better][by_gain])
        tied = rivals[gain >= -margin]
        if doubt and not all(map(partial(self._are_alike, current), tied.tolist())):
            return None
        return True, self._switched(tied[tied < current[tied]][::-1])

    def _switched(self, actions: Array) -> Array:
        """Of a state's several, the last counts."""
        policy = self.actions.copy()
        owners, last = np.unique(self.process.owner[actions][::-1], return_index=True)
        policy[owners] = actions[::-1][last]
        return policy

    def _are_alike(self, current: Array, action: int) -> bool:
        """Whether an action has the same chances as the one in use, and so surely ties."""
        process, rows = self.process, []
        for each in (action, current[action]):
            row: Counter[tuple[int, bool]] = Counter()
            for edge in range(process.offsets[each], process.offsets[each + 1]):
                chance = Fraction(int(process.weight[edge]), int(process.actions.totals[each]))
                row[process.target[edge], process.ticks[edge]] += chance  # type: ignore[assignment]
            rows.append(row)
        return rows[0] == rows[1]


def _ceiling(ball: arb) -> fmpz:
    return ball.upper().ceil().upper().fmpz() + 1


def _proper_policy(process: DecisionProcess) -> tuple[Mask, Mask, Array]:
    """The states that have a proper policy, the actions that keep to them, and one such policy.

    An action is unusable if it can lead to an unsafe state, and a state is unsafe if usable actions
    cannot take it to the goal. Once nothing changes, the first step of a shortest way is proper.
    """
    states, actions = len(process), process.actions
    size = states + process.absorbing
    safe = np.arange(size) <= states
    tails = np.append(process.target, size + np.arange(len(actions)))
    heads = np.append(size + actions.source, process.owner)
    while True:
        usable = actions.by_state(~safe[process.target], np.int64) == 0
        kept = np.append(usable[actions.source], usable)
        shape = (size + len(actions),) * 2
        backward = csr_array((np.ones(kept.sum()), (tails[kept], heads[kept])), shape)
        toward = csgraph.breadth_first_order(backward, states)[1][:states]
        if ((toward >= 0) == safe[:states]).all():
            policy = np.where(safe[:states], toward - size, process.first_action)
            return safe[:states], usable & safe[process.owner], policy
        safe[:states] &= toward >= 0
