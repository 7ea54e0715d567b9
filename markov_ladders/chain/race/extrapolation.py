"""Fractions for several walks on a small chain, by summing a linear recurrence to infinity.

Each walk's sequences are made of powers r^t of the chain's roots, and of 1. So a product of K of
them is made of powers of products of up to K roots. If A(z) is the polynomial with a factor
1 - r z for each such product, then g has the generating function N / A, and N = g A is finite.
"""

import math
from collections.abc import Sequence

import numpy as np
from flint import fmpq, fmpq_poly, fmpq_series, fmpz

from ..distribution.generating import GeneratingFunction
from ..precision.ladder import Precision, Real, multiplication_seconds, series_of
from ..weighted import Array
from .infinite_sum import WORK, ArraySum


def quotient_moment(above: Sequence[Real], below: Sequence[Real]) -> Real:
    """The sum of t^p g(t), given such sums for g * below and for below, for each power up to p."""
    found: list[Real] = []
    for power, top in enumerate(above):
        known = sum(math.comb(power, k) * found[k] * below[power - k] for k in range(power))
        found.append((top - known) / below[0])
    return found[-1]


class ExactHorizon(ArraySum):
    """The terms of a sequence are integers over one denominator, the same for every walk."""

    def __init__(
        self, function: GeneratingFunction, starts: Sequence[int], precision: Precision
    ) -> None:
        seats, roots = len(starts), function.denominator.degree()
        degree = math.comb(roots + seats, seats) - 1
        terms = degree + function.length + seats + 1
        bits = float(terms * function.growth * seats)
        self.product_seconds = terms * multiplication_seconds(bits)
        precision.afford(WORK, 10 * seats * self.product_seconds, terms * bits * 10)
        annihilator = _symmetric_power(function, seats, degree).numer()
        padded = np.array([annihilator[k] for k in range(terms)], dtype=object)
        self._times = np.arange(terms).astype(object)
        # N has `terms` coefficients, so g(t) meets those of A below terms - t.
        self._partial = [(padded * self._times**k).cumsum()[::-1] for k in range(3)]
        series = {start: function.series(start, terms) for start in set(starts)}
        unit = fmpz(math.lcm(*(int(poly.denom()) for poly in series.values())))
        self._unit = unit**seats
        self.walkers = {}
        for start, poly in series.items():
            scaled = (poly * unit).numer()
            now = np.array([scaled[time] for time in range(terms)], dtype=object)
            self.walkers[start] = self.walker(now, -now.cumsum() + np.array([unit], dtype=object))

    def total(self, sequence: Array, power: int = 0) -> Real:
        above = [fmpq((sequence * self._weights(p)).sum(), self._unit) for p in range(power + 1)]
        return quotient_moment(above, [column[0] for column in self._partial])

    def _weights(self, power: int) -> Array:
        """What each g(t) adds to the sum of n^power N(n)."""
        parts = (
            math.comb(power, k) * self._times ** (power - k) * self._partial[k]
            for k in range(power)
        )
        return np.asarray(sum(parts, self._partial[power]))


def _symmetric_power(function: GeneratingFunction, seats: int, degree: int) -> fmpq_poly:
    """A, from Newton's identities: first the roots' power sums, then those of their products."""
    denominator = function.denominator
    logarithmic = GeneratingFunction({0: -denominator.derivative().left_shift(1)}, denominator)
    sums = logarithmic.series(0, seats * degree + 1).coeffs() + [fmpq(0)] * (seats * degree)
    exponent = [fmpq(0)]
    for power in range(1, degree + 1):
        complete = [fmpq(1)]
        for k in range(1, seats + 1):
            parts = ((sums[j * power] + 1) * complete[k - j] for j in range(1, k + 1))
            complete.append(sum(parts, fmpq(0)) / k)
        exponent.append((1 - complete[-1]) / power)
    with series_of(degree + 1):
        return fmpq_poly(fmpq_series(exponent).exp().coeffs())
