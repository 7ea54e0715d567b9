"""Fractions for two walks, from one linear system of the size of the chain, not of its square.

Let u be the series of 1 / Q, and c_p(k) the sum over t of t^p u(t) u(t + k). Since Q u = 1,

    sum over j of Q[j] c_p(k - j) = u(0) if p = k = 0, and otherwise 0, for every k >= 0.

Shifting t turns c_p(-k) into c_p(k) and lower powers, which closes the system. The sum of
t^p a(t) b(t), for any a and b over the denominator Q, is then a finite combination of the c_p.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz_mat

from ..distribution.generating import GeneratingFunction
from ..precision.ladder import Precision, Real
from .extrapolation import quotient_moment
from .infinite_sum import WORK, Walker


@dataclass(frozen=True)
class Rational:
    """A constant, plus the series of numerator / Q."""

    constant: fmpq
    numerator: fmpq_poly

    def __mul__(self, other: "Rational") -> tuple["Rational", "Rational"]:
        return self, other


class PairHorizon:
    """A product is kept as its two factors, of which the first has no constant."""

    bits = 0
    product_seconds = 0.0

    def __init__(
        self, function: GeneratingFunction, starts: Sequence[int], precision: Precision
    ) -> None:
        self._precision = precision
        self._q = function.denominator
        self._size = function.length + 2
        self._solved: list[tuple[fmpz_mat, int]] = []
        self._afford(0)
        self.walkers = {}
        for start in starts:
            now = Rational(fmpq(0), fmpq_poly(function.numerators[start]))
            done, before = self.so_far(now, False), self.so_far(now, True)
            going, going_before = (
                Rational(1 - it.constant, -it.numerator) for it in (done, before)
            )
            self.walkers[start] = Walker(now, done, going, before, going_before)

    def _afford(self, power: int) -> None:
        height = self._q.height_bits() + 64
        seconds = 3e-12 * self._size**2 * (self._q.degree() + 1) * height**2
        self._precision.afford(WORK, seconds * (1 + 2 * power) ** 2)

    def so_far(self, sequence: Rational, strictly: bool) -> Rational:
        top = sequence.numerator.left_shift(int(strictly))
        limit = top(1) / self._q(1)
        return Rational(limit, (top - limit * fmpq_poly(self._q)) // fmpq_poly([1, -1]))

    def total(self, sequence: tuple[Rational, Rational], power: int = 0) -> Real:
        self._afford(power)
        first, second = sequence
        above, below = (
            [_weighted(poly, p)(1) for p in range(power + 1)]
            for poly in (first.numerator, fmpq_poly(self._q))
        )
        total = second.constant * quotient_moment(above, below)
        size = self._size
        mirror = fmpq_poly([second.numerator[k] for k in reversed(range(size))])
        for p in range(power + 1):
            lags = _weighted(first.numerator, power - p) * mirror * math.comb(power, p)
            ahead = [lags[size - 1 + k] if k else 0 for k in range(size)]
            behind = [lags[size - 1 - k] for k in range(size)]
            total += self._dot(ahead, p)
            for lower in range(p + 1):
                weights = [c * math.comb(p, lower) * k ** (p - lower) for k, c in enumerate(behind)]
                total += self._dot(weights, lower)
        return total

    def _dot(self, weights: list[fmpq | int], power: int) -> fmpq:
        row, scale = fmpq_mat([weights]).numer_denom()
        column, denominator = self._correlations(power)
        return fmpq((row * column)[0, 0], scale * denominator)

    def _correlations(self, power: int) -> tuple[fmpz_mat, int]:
        """c_power(0), c_power(1) and so on, over a common denominator."""
        q, lags = self._q, range(self._size)
        while len(self._solved) <= power:
            p = len(self._solved)
            right = fmpq_mat([[fmpq(int(k == p == 0), q[0])] for k in lags])
            for lower, (column, denominator) in enumerate(self._solved):
                shift = fmpz_mat([[q[k + lag] * lag ** (p - lower) for lag in lags] for k in lags])
                right -= fmpq_mat(shift * column * math.comb(p, lower)) / denominator
            rows = [
                [q[k - lag] * (k >= lag) + q[k + lag] * (lag > 0) for lag in lags] for k in lags
            ]
            numerators, scale = right.numer_denom()
            solution: Any = fmpz_mat(rows).solve(numerators)
            column, denominator = solution.numer_denom()
            self._solved.append((column, denominator * scale))
        return self._solved[power]


def _weighted(poly: fmpq_poly, power: int) -> fmpq_poly:
    return fmpq_poly([c * k**power for k, c in enumerate(poly.coeffs())])
