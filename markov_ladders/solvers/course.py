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

from .chain import Array, Chain, Mask
from .linear import Solver
from .precision import Level, Real
from .vectors import Vector


class Course:
    """A chain with two ends: the goal, and then the loss of all hope of it."""

    def __init__(self, whole: Chain, starts: Sequence[int] | Array, goal: int) -> None:
        hopeful = whole.reaching([goal])[: len(whole)]
        kept = whole.reachable(starts)[: len(whole)] & hopeful
        kept[starts] = True
        states = np.flatnonzero(kept)
        labels = np.full(len(whole) + whole.ends, len(states) + 1, dtype=np.int32)
        labels[states] = np.where(hopeful[states], np.arange(len(states)), len(states) + 1)
        labels[goal] = len(states)
        self.chain = whole.relabelled(states, labels, ends=2)
        self.starts: list[int] = np.searchsorted(states, starts).tolist()
        self.hopeful: Mask = hopeful[states]
        self.solver = Solver(self.chain)
        self._moments: dict[tuple[int, Level], Vector] = {}

    @cached_property
    def sure(self) -> Mask:
        """From which states the goal is certain."""
        lost = len(self.chain) + 1
        if self.chain.next.max() < lost:
            return np.ones(len(self.chain), dtype=bool)
        return ~self.chain.reaching([lost])[: len(self.chain)]

    def shortest(self, start: int) -> int | None:
        return self.chain.earliest(start, len(self.chain))

    def moment(self, start: int, power: int, level: Level) -> Real:
        """E[T^power 1], for a power of 0, 1 or 2."""
        if not self.hopeful[start] or (power == 0 and self.sure[start]):
            return fmpq(int(self.hopeful[start]))
        return self._moment(power, level)[start]

    def _moment(self, power: int, level: Level) -> Vector:
        if (power, level) not in self._moments:
            self._moments[power, level] = self._solve(power, level)
        return self._moments[power, level]

    def _solve(self, power: int, level: Level) -> Vector:
        chain = self.chain
        if power == 0 and self.sure.all():
            return Vector(np.ones(len(chain), dtype=np.int64))
        values = self._moment(0, level) if power else Vector(np.zeros(len(chain), dtype=np.int64))
        if power == 2:
            values = values + self._moment(1, level) + self._moment(1, level)
        return self.solver.solve(values.pulled(chain, chain.ticks, at_ends=(1, 0)), level)
