"""Infinite sums over time, for several independent walks.

Every question about a race is the sum over t of t^power p(t) g(t). Here p is the pmf of one walk,
and g is a chance about all the others that looks no further than t. An `InfiniteSum` supplies each
walk's chances as sequences, which can be added and multiplied to make g, and takes the sum.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from flint import arb, fmpq

from ..distribution.stepping import FloatTrajectory, Trajectory
from ..precision import costs
from ..precision.balls import Real, give_or_take
from ..precision.costs import Cost
from ..ticks import UNIT
from ..weighted import Array

WORK = "summing over all the players"


class Walker(NamedTuple):
    """One walk's chances at time t, and at t - 1: as numbers, or as sequences over all t."""

    pmf: Any
    cdf: Any
    sf: Any
    cdf_before: Any
    sf_before: Any


class InfiniteSum(Protocol):
    bits: int  # the least precision that arithmetic on its sequences needs

    @property
    def walkers(self) -> Mapping[int, Walker]:
        """By start."""

    def cost(self, products: int, totals: int) -> Cost: ...

    def so_far(self, sequence: Any, strictly: bool) -> Any:
        """Running sums: up to t, or if `strictly`, up to t - 1."""

    def total(self, start: int, others: Any, power: int = 0) -> Real:
        """The sum of t^power, times this start's pmf, times a sequence about all the others."""


class ArraySum:
    """Sequences that are arrays, from time 0."""

    bits = 0

    @staticmethod
    def walker(pmf: Array, sf: Array) -> Walker:
        cdf = pmf.cumsum()
        return Walker(pmf, cdf, sf, _delayed(cdf), _delayed(sf))

    @staticmethod
    def so_far(sequence: Array, strictly: bool) -> Array:
        return _delayed(sequence.cumsum()) if strictly else sequence.cumsum()


def _delayed(sequence: Array) -> Array:
    """One tick later. Nobody finishes at time 0, so the first value serves for time -1 too."""
    return np.concatenate([sequence[:1], sequence[:-1]])


class TruncatedSum(ArraySum):
    """Walks that were all followed up to the time `last`, with a bound on the rest of the sum.

    A walk that is pending then expects at most H more ticks, and at most 2 H^2 for their square.
    So the rest is at most the pending chance times (last + 2 H)^power.
    """

    def __init__(
        self, starts: Sequence[int], trajectories: Mapping[int, Trajectory], last: int, steps: int
    ) -> None:
        self._count, self._last, self._trajectories = len(starts), last, trajectories
        self._any = trajectories[starts[0]]
        self.walkers = {}
        for start, trajectory in trajectories.items():
            records = trajectory.pmf, trajectory.lost, trajectory.pending
            pmf, lost, pending = (np.array(each[: last + 1], self._any.dtype) for each in records)
            self.walkers[start] = self.walker(pmf, lost + pending)
        self._times = np.arange(last + 1).astype(self._any.dtype)
        self._later = last + 2 * steps

    def cost(self, products: int, totals: int) -> Cost:
        is_float = isinstance(self._any, FloatTrajectory)
        return Cost((products + 2 * totals) * costs.array_product(self._last, is_float))

    def tail(self, start: int, power: int) -> Real:
        return self._trajectories[start].snapshot(self._last).pending * self._later**power

    def total(self, start: int, others: Array, power: int = 0) -> Real:
        terms = self.walkers[start].pmf * others
        terms = terms * self._times**power if power else terms
        if isinstance(self._any, FloatTrajectory):
            error = self.rounding(terms, self._any) + self.leak(power, self._any)
            return give_or_take(arb(math.fsum(terms.tolist()), error), self.tail(start, power))
        total = terms.sum()
        # A path with no repeated state will do for each walk, so an event that has not been
        # possible by now never will be.
        is_impossible = total == 0 and self._last > self._count * (len(self._any.chain) + 1)
        return fmpq(0) if is_impossible else give_or_take(total, self.tail(start, power))

    def rounding(self, terms: Array, trajectory: FloatTrajectory) -> float:
        """Each walk's factor in a term has its own error, a running sum's, and a few more."""
        each = trajectory.relative_error(self._times) + (self._times + 6) * UNIT
        return 1.01 * self._count * float(terms @ each)

    def leak(self, power: int, trajectory: FloatTrajectory) -> float:
        """Dropped mass changes the chance of any event by at most itself, for each walk."""
        return self._count**2 * trajectory.leak(self._last) * math.pow(self._last, power)
