"""The time to reach one goal, and its moments.

Let T be the time, and 1 the event that the goal is reached. Q is the matrix among the states, and
E its edges that tick. Conditioning on the first step (Norris, "Markov Chains", section 1.3) gives

    h  = E[1]       solves  h  = Q h  + (the chance of stepping onto the goal)
    m1 = E[T 1]     solves  m1 = Q m1 + E h
    m2 = E[T^2 1]   solves  m2 = Q m2 + E (h + 2 m1)
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flint import fmpq

from .linear.certified import CertifiedSolver
from .linear.vectors import Vector
from .precision.balls import Real
from .precision.ladder import Precision
from .weighted import Array, Mask, WeightedChain, side_by_side


class HittingTime:
    """`chain` has the n states that matter, and `starts` are the starts' numbers in it.

    State n is the goal. State n + 1 stands for every state from which the goal cannot be reached.
    """

    def __init__(self, whole: WeightedChain, starts: Sequence[int] | Array, goal: int) -> None:
        can_reach_goal = whole.reaching([goal])[: len(whole)]
        kept = whole.reachable(starts)[: len(whole)] & can_reach_goal
        kept[starts] = True
        self.states = states = np.flatnonzero(kept)
        labels = np.full(whole.size, len(states) + 1, dtype=np.int32)
        labels[states] = np.where(can_reach_goal[states], np.arange(len(states)), len(states) + 1)
        labels[goal] = len(states)
        self.chain = whole.relabelled(states, labels, absorbing=2)
        self.starts: list[int] = np.searchsorted(states, starts).tolist()
        self.can_reach_goal: Mask = can_reach_goal[states]
        self.solver = CertifiedSolver(self.chain)
        self._moments: dict[tuple[int, int], Vector] = {}
        self._second_moment: Real | None = None

    @classmethod
    def of_any(
        cls, chain: WeightedChain, starts: Sequence[int] | Array, goals: Mask
    ) -> "HittingTime":
        """The time to reach any of the goals, none of which is a start."""
        others = np.flatnonzero(~goals[: len(chain)])
        labels = np.where(goals, len(others), len(others) + 1)
        labels[others] = np.arange(len(others))
        return cls(chain.relabelled(others, labels, absorbing=2), labels[starts], len(others))

    @classmethod
    def of_count(cls, chain: WeightedChain, start: int, edges: Mask) -> "HittingTime":
        """A time that is one more than the number of these edges that a walk ever takes.

        The walk stops counting where it can reach no more of them, and takes one last tick there.
        """
        counting = np.flatnonzero(chain.reaching(chain.source[edges]))
        labels = np.full(chain.size, len(counting))
        labels[counting] = np.arange(len(counting))
        kept = chain.ticking_on(edges).relabelled(counting, labels, absorbing=0)
        joined = WeightedChain(
            np.append(kept.offsets, kept.offsets[-1] + 1),
            np.append(kept.target, len(counting) + 1).astype(np.int32),
            np.append(kept.weight, np.ones(1, dtype=kept.weight.dtype)),
            np.append(kept.tags, np.ones(1, dtype=np.uint8)),
            absorbing=1,
        )
        return cls(joined, [int(labels[start])], len(joined))

    @classmethod
    def together(cls, parts: Sequence["HittingTime"]) -> "HittingTime":
        """Walks on different chains, as the starts of one chain, in the same order."""
        firsts = np.cumsum([0, *(len(part.chain) for part in parts)]).tolist()
        starts = [
            first + start
            for part, first in zip(parts, firsts, strict=False)
            for start in part.starts
        ]
        return cls(side_by_side([part.chain for part in parts]), starts, firsts[-1])

    @cached_property
    def sure(self) -> Mask:
        """From which states the goal is certain."""
        lost = len(self.chain) + 1
        if self.chain.target.max() < lost:
            return np.ones(len(self.chain), dtype=bool)
        return ~self.chain.reaching([lost])[: len(self.chain)]

    def shortest(self, start: int) -> int | None:
        return self.chain.earliest(start, len(self.chain))

    def moment(self, start: int, power: int, precision: Precision) -> Real:
        """E[T^power 1], for a power of 0, 1 or 2."""
        if not self.can_reach_goal[start] or (power == 0 and self.sure[start]):
            return fmpq(int(self.can_reach_goal[start]))
        if power == 2 and precision.exact and self.starts == [start]:
            return self._second_moment_by_visits(precision)
        return self.moments(power, precision)[start]

    def _second_moment_by_visits(self, precision: Precision) -> Real:
        """The start's row of the inverse has fractions half as long as all the second moments."""
        if self._second_moment is None:
            column = self._column(2, precision)
            start = Vector(np.eye(1, len(self.chain), self.starts[0], dtype=np.int64)[0])
            row = self.solver.solve(start, precision, left=True)
            total = row.numerators @ column.numerators.astype(object)
            self._second_moment = fmpq(total, row.denominator * column.denominator)
        return self._second_moment

    def moments(self, power: int, precision: Precision) -> Vector:
        """The same for every state."""
        if (power, precision.bits) not in self._moments:
            self._moments[power, precision.bits] = self._solve(power, precision)
        return self._moments[power, precision.bits]

    def _solve(self, power: int, precision: Precision) -> Vector:
        if power == 0 and self.sure.all():
            return Vector(np.ones(len(self.chain), dtype=np.int64))
        return self.solver.solve(self._column(power, precision), precision)

    def _column(self, power: int, precision: Precision) -> Vector:
        """The right side of a moment's equations."""
        chain = self.chain
        values = (
            self.moments(0, precision) if power else Vector(np.zeros(len(chain), dtype=np.int64))
        )
        if power == 2:
            values = values + self.moments(1, precision) + self.moments(1, precision)
        return values.pulled(chain, chain.ticks, absorbed=(1, 0))
