"""The part of a chain that matters for reaching one goal, and the moments of the time it takes.

With T the time, 1 the event that the goal is reached, and E the edges that tick:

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
from .precision.ladder import Precision, Real
from .weighted import Array, Mask, WeightedChain


class HittingTime:
    """A chain with two ends: the goal, and then the loss of all hope of it."""

    def __init__(self, whole: WeightedChain, starts: Sequence[int] | Array, goal: int) -> None:
        can_reach_goal = whole.reaching([goal])[: len(whole)]
        kept = whole.reachable(starts)[: len(whole)] & can_reach_goal
        kept[starts] = True
        states = np.flatnonzero(kept)
        labels = np.full(len(whole) + whole.ends, len(states) + 1, dtype=np.int32)
        labels[states] = np.where(can_reach_goal[states], np.arange(len(states)), len(states) + 1)
        labels[goal] = len(states)
        self.chain = whole.relabelled(states, labels, ends=2)
        self.starts: list[int] = np.searchsorted(states, starts).tolist()
        self.can_reach_goal: Mask = can_reach_goal[states]
        self.solver = CertifiedSolver(self.chain)
        self._moments: dict[tuple[int, Precision], Vector] = {}

    @cached_property
    def sure(self) -> Mask:
        """From which states the goal is certain."""
        lost = len(self.chain) + 1
        if self.chain.next.max() < lost:
            return np.ones(len(self.chain), dtype=bool)
        return ~self.chain.reaching([lost])[: len(self.chain)]

    def shortest(self, start: int) -> int | None:
        return self.chain.earliest(start, len(self.chain))

    def moment(self, start: int, power: int, precision: Precision) -> Real:
        """E[T^power 1], for a power of 0, 1 or 2."""
        if not self.can_reach_goal[start] or (power == 0 and self.sure[start]):
            return fmpq(int(self.can_reach_goal[start]))
        return self._moment(power, precision)[start]

    def _moment(self, power: int, precision: Precision) -> Vector:
        if (power, precision) not in self._moments:
            self._moments[power, precision] = self._solve(power, precision)
        return self._moments[power, precision]

    def _solve(self, power: int, precision: Precision) -> Vector:
        chain = self.chain
        if power == 0 and self.sure.all():
            return Vector(np.ones(len(chain), dtype=np.int64))
        values = (
            self._moment(0, precision) if power else Vector(np.zeros(len(chain), dtype=np.int64))
        )
        if power == 2:
            values = values + self._moment(1, precision) + self._moment(1, precision)
        return self.solver.solve(values.pulled(chain, chain.ticks, at_ends=(1, 0)), precision)
