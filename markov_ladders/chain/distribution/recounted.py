"""Distributions that are another one, counted differently."""

import math
from collections.abc import Callable

import numpy as np
from flint import fmpq

from ..precision.balls import Real
from ..precision.ladder import Precision
from ..weighted import Array
from .time_distribution import TimeDistribution


class OneLess(TimeDistribution):
    """A time less one, so that it may be 0, as a count may."""

    def __init__(self, whole: TimeDistribution) -> None:
        self._whole = whole

    @property
    def sure(self) -> bool:
        return self._whole.sure

    @property
    def shortest(self) -> int | None:
        return _less_one(self._whole.shortest)

    @property
    def longest_if_bounded(self) -> int:
        return self._whole.longest_if_bounded

    def moment(self, power: int, precision: Precision) -> Real:
        if power and self.sure and self.longest_if_bounded <= 2:  # Only the last state is left.
            return fmpq(0)
        signs = (math.comb(power, k) * (-1) ** (power - k) for k in range(power + 1))
        return sum(sign * self._whole.moment(k, precision) for k, sign in enumerate(signs))

    def pmf(self, time: int, precision: Precision) -> Real:
        return self._whole.pmf(time + 1, precision)

    def cdf(self, time: int, precision: Precision) -> Real:
        return self._whole.cdf(time + 1, precision)

    def sf(self, time: int, precision: Precision) -> Real:
        return self._whole.sf(time + 1, precision)

    def pending(self, time: int, precision: Precision) -> Real:
        return self._whole.pending(time + 1, precision)

    def masses(self, most: int) -> Array:
        return self._whole.masses(most)[1:]

    def generating_function(self) -> tuple[list[int], list[int]]:
        above, below = self._whole.generating_function()
        return above[1:], below

    def quantile(self, share: Real, budget: float) -> int | None:
        return _less_one(self._whole.quantile(share, budget))

    def mode(self, budget: float) -> int | None:
        return _less_one(self._whole.mode(budget))


def _less_one(time: int | None) -> int | None:
    return None if time is None else time - 1


def by_round(ticks: Array, stride: int) -> Array:
    """A pmf of ticks as a row for each round from 1, and a column for each tick of a round."""
    return np.pad(ticks[1:], (0, (1 - len(ticks)) % stride)).reshape(-1, stride)


class InRounds(TimeDistribution):
    """A time counted in whole rounds of `stride` ticks. The moments need a source of their own."""

    def __init__(
        self, ticks: TimeDistribution, stride: int, moment: Callable[[int, Precision], Real]
    ) -> None:
        self._ticks, self._stride, self._moment = ticks, stride, moment

    @property
    def sure(self) -> bool:
        return self._ticks.sure

    @property
    def shortest(self) -> int | None:
        return self._ticks.shortest and -(-self._ticks.shortest // self._stride)

    @property
    def longest_if_bounded(self) -> int:
        return self._ticks.longest_if_bounded

    def moment(self, power: int, precision: Precision) -> Real:
        return self._moment(power, precision)

    def pmf(self, time: int, precision: Precision) -> Real:
        return sum(self._ticks.pmf(time * self._stride - k, precision) for k in range(self._stride))

    def cdf(self, time: int, precision: Precision) -> Real:
        return self._ticks.cdf(time * self._stride, precision)

    def sf(self, time: int, precision: Precision) -> Real:
        return self._ticks.sf(time * self._stride, precision)

    def pending(self, time: int, precision: Precision) -> Real:
        return self._ticks.pending(time * self._stride, precision)

    def masses(self, most: int) -> Array:
        return np.append(0, by_round(self._ticks.masses(most), self._stride).sum(axis=1))

    def afford_search(self, precision: Precision) -> None:
        self._ticks.afford_search(precision)
