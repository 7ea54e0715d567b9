"""The distribution of a length of time, and the searches for its quantiles and its mode."""

import math
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import partial

from flint import arb, fmpq

from ...basics.errors import InputError, TooCostly
from ..precision.balls import Real, at_least, sign
from ..precision.ladder import Precision, decide, run
from ..weighted import Array

BISECTED = 2**32  # A search over more times than this interpolates too.


class TimeDistribution(ABC):
    """A random time of 1 or more, which is infinite if the goal is never reached."""

    @property
    @abstractmethod
    def sure(self) -> bool:
        """Whether it is finite for certain."""

    @property
    @abstractmethod
    def shortest(self) -> int | None:
        """The least possible time."""

    @property
    @abstractmethod
    def longest_if_bounded(self) -> int:
        """If a longer finite time is possible, then so are times of any length."""

    @abstractmethod
    def moment(self, power: int, precision: Precision) -> Real:
        """The sum of time^power times its chance, over the finite times."""

    @abstractmethod
    def pmf(self, time: int, precision: Precision) -> Real: ...

    @abstractmethod
    def cdf(self, time: int, precision: Precision) -> Real: ...

    @abstractmethod
    def sf(self, time: int, precision: Precision) -> Real: ...

    @abstractmethod
    def pending(self, time: int, precision: Precision) -> Real:
        """At least the chance of a later finite time."""

    @abstractmethod
    def masses(self, most: int) -> Array:
        """The pmf from time 0 as in `float_pmf`, if it dies away within `most` times or so."""

    def generating_function(self) -> tuple[list[int], list[int]]:
        """The coefficients of P and of Q, from z^0 up. P(z) / Q(z) is the sum of pmf(t) z^t."""
        raise InputError("the generating function is given for one player. Leave out the others.")

    def afford_search(self, precision: Precision) -> None:  # noqa: B027
        """Refuse at once if a search over time would be too long."""

    def mean(self, precision: Precision) -> Real:
        """Of the finite times."""
        return self.moment(1, precision) / self.moment(0, precision)

    def variance(self, precision: Precision) -> Real:
        """Of the finite times."""
        mean = self.mean(precision)
        return self.moment(2, precision) / self.moment(0, precision) - mean * mean

    def quantile(self, share: fmpq, budget: float) -> int | None:
        """The least time whose cdf reaches the share, if any does."""

        def reached(time: int) -> bool:
            return decide(partial(self._reached, time, share), budget)

        run(self.afford_search, Precision(budget=budget))
        excess = decide(lambda precision: sign(self.moment(0, precision), share), budget)
        if self.shortest is None or excess < 0:
            return None
        if excess == 0 and not reached(self.longest_if_bounded):
            return None
        low, high = self.shortest - 1, self.shortest
        while not reached(high):
            leap = high << max(3, high.bit_length() // 8)
            low, high = high, high + 1 + high // 8 if high < 10**5 else leap
        while high - low > 1:
            for time in self._probes(low, high, share, budget):
                if low < time < high:
                    low, high = (low, time) if reached(time) else (time, high)
        return high

    def _probes(self, low: int, high: int, share: fmpq, budget: float) -> list[int]:
        """Times to try: the middle, and first both sides of where a straight cdf would reach it.

        A smooth cdf is then bracketed to twice as many digits. Nothing rests on the guess.
        """
        if high > 8 * low > BISECTED:
            return [math.isqrt(low * high)]
        width, middle = high - low, (low + high) // 2
        margin = 16 * width**2 // high + 1

        def interpolated(precision: Precision) -> int | None:
            below, above = (arb(self.cdf(time, precision)) for time in (low, high))
            ahead = (share - below) / (above - below) * width
            return int(ahead.mid().floor().fmpz()) if ahead.rad() < margin else None

        if width > max(BISECTED, 8 * margin):
            with suppress(TooCostly):
                guess = low + decide(interpolated, budget)
                return [guess - 2 * margin, guess + 2 * margin, middle]
        return [middle]

    def _reached(self, time: int, share: fmpq, precision: Precision) -> bool | None:
        if 2 * share <= 1:
            return at_least(self.cdf(time, precision), share)
        return at_least(1 - share, self.sf(time, precision))

    def mode(self, budget: float) -> int | None:
        """The likeliest time, and the smallest of a tie."""
        if self.shortest is None:
            return None
        best, *rivals = sorted(decide(self.peaks, budget))
        for rival in rivals:
            if not decide(partial(self._as_likely, best, rival), budget):
                best = rival
        return best

    def _as_likely(self, first: int, second: int, precision: Precision) -> bool | None:
        return at_least(self.pmf(first, precision), self.pmf(second, precision))

    def peaks(self, precision: Precision) -> list[int] | None:
        """Every time that may be the likeliest, or None if this precision cannot tell."""
        self.afford_search(precision)
        time, floor, seen = self.shortest or 1, arb(0), []
        while True:
            chance = arb(self.pmf(time, precision))
            if not chance < floor:
                seen.append((time, chance))
                floor = max(floor, chance.lower())
            if time % 8 == 0:
                pending = arb(self.pending(time, precision))
                if pending <= floor:
                    return [time for time, chance in seen if not chance < floor]
                if not pending > 0:
                    return None
            time += 1
