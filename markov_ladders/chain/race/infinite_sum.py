"""Infinite sums over time, for several independent walks.

Every such question is the sum of t^power g(t). In g each walk gives one factor, g(t) looks no
further than t, and g(t) is at most the chance that some walk finishes at t. A horizon supplies
the factors as sequences, and knows how to total their products. This file has the interface, and
the horizon that follows the walks until almost nothing is left.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from flint import arb, fmpq

from ..distribution.stepping import FloatSteps, Steps
from ..precision.ladder import Real, give_or_take
from ..weighted import Array

WORK = "summing over all the players"


class Walker(NamedTuple):
    """One walk's chances at time t, and at t - 1: as numbers, or as sequences over all t."""

    now: Any
    done: Any
    going: Any
    done_before: Any
    going_before: Any


class InfiniteSum(Protocol):
    walkers: dict[int, Walker]
    bits: int  # the least precision that arithmetic on its sequences needs
    product_seconds: float  # an estimate for multiplying two sequences

    def so_far(self, sequence: Any, strictly: bool) -> Any:
        """Running sums: up to t, or if `strictly`, up to t - 1."""

    def total(self, sequence: Any, power: int = 0) -> Real:
        """The sum over all t of t^power times the sequence."""


class ArraySum:
    """Sequences that are arrays, from time 0."""

    bits = 0

    @staticmethod
    def walker(now: Array, going: Array) -> Walker:
        done = now.cumsum()
        return Walker(now, done, going, _delayed(done), _delayed(going))

    @staticmethod
    def so_far(sequence: Array, strictly: bool) -> Array:
        return _delayed(sequence.cumsum()) if strictly else sequence.cumsum()


def _delayed(sequence: Array) -> Array:
    """One tick later. Nobody finishes at time 0, so the first value serves for time -1 too."""
    return np.concatenate([sequence[:1], sequence[:-1]])


class TruncatedSum(ArraySum):
    """Walks that were all followed up to `last`, with a bound on what is left.

    What is alive then expects at most H more steps, and at most 2 H^2 for their square.
    """

    def __init__(self, seats: Sequence[tuple[int, Steps]], last: int, steps: int) -> None:
        self._seats, self._last = len(seats), last
        self._record = seats[0][1]
        self.walkers = {}
        for start, record in seats:
            now, lost, alive = (
                np.array(values[: last + 1], dtype=record.dtype)
                for values in (record.now, record.lost, record.alive)
            )
            self.walkers[start] = self.walker(now, lost + alive)
        self._times = np.arange(last + 1).astype(self._record.dtype)
        self._left = sum(record.moment(last).alive for _, record in seats)
        self._later = last + 2 * steps
        self.product_seconds = 3e-6 + last * (4e-7 if self._record.dtype is object else 5e-9)

    def total(self, sequence: Array, power: int = 0) -> Real:
        terms = sequence * self._times**power if power else sequence
        tail = self._left * self._later**power
        if not isinstance(record := self._record, FloatSteps):
            total = terms.sum()
            # A path with no repeated state will do for each walk, so an event that has not been
            # possible by now never will be.
            impossible = total == 0 and self._last > self._seats * (len(record.chain) + 1)
            return fmpq(0) if impossible else give_or_take(total, tail)
        each = record.relative_error(self._times) + (self._times + 4) * record.tick.unit
        rounding = 1.01 * float(terms @ (self._seats * each + self._last * record.tick.unit))
        leak = self._seats**2 * record.leak(self._last) * math.pow(self._last, power)
        return give_or_take(arb(float(terms.sum()), rounding + leak), tail)
