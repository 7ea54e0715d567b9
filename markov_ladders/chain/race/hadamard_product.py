"""The infinite sums of a race, as fractions.

The sum of p(t) g(t) is the value at 1 of the Hadamard product of two rational functions.

1. Each walk's chances are sums of powers r^t of its chain's roots, and of 1. So g, a product over
   m other walks, is a sum of powers of products of m of those. Let A(x) have a factor 1 - r x for
   each such product. Then g has the generating function N / A, and N = g A is a polynomial, which
   the first terms of g give.
2. If p has the generating function P / Q, then p(t) is the sum of the residues of x^t R / C, where
   R and C are P and Q reversed. So the sum wanted is that of the residues of N R / (A C) at the
   roots of C. With U = N R / A modulo C, that is U's top coefficient over C's.
3. U solves the Sylvester system N R = U A + V C. So by Cramer's rule U is made of integers over the
   resultant of A and C. Both are found modulo enough primes to prove them.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly, fmpz, fmpz_poly, nmod_poly

from ...basics.progress import track
from ..distribution.generating import GeneratingFunction
from ..modular import Remainders, from_residues, primes
from ..precision import costs
from ..precision.balls import Real
from ..precision.costs import Cost
from ..weighted import Array
from .infinite_sum import ArraySum, Walker

SAMPLED_TERMS = 120  # that show how fast the fractions grow


class HadamardSum(ArraySum):
    """The terms of a sequence are integers over one denominator, the same for every walk."""

    def __init__(
        self, function: GeneratingFunction, starts: Sequence[int], power: int, steps: int
    ) -> None:
        self._function, self._power, self._others = function, power, len(starts) - 1
        self._most_bits = power * (2 * steps).bit_length()  # A sum is at most E[T^power].
        self._rivals = {start: function.of(_without(starts, start)) for start in set(starts)}
        roots = max(rivals.denominator.degree() for rivals in self._rivals.values())
        head = (
            max(len(above) for above in function.numerators.values())
            - function.denominator.degree()
        )
        degree = math.comb(roots + self._others, self._others) * (power + 1)
        self._terms = degree + max(head, 0) + len(starts) + 1
        self._annihilators: dict[str, fmpz_poly] = {}
        self._residues: dict[str, _Residues] = {}
        self._totals: dict[tuple[Any, ...], fmpq] = {}

    def cost(self, products: int, totals: int) -> Cost:
        """A has about C(d + m, m - 1) times the bits of Q, for d roots and m other walks."""
        below = max((rivals.denominator for rivals in self._rivals.values()), key=len)
        roots, height, terms = below.degree(), below.height_bits(), costs.as_size(self._terms)
        copies = math.comb(roots + self._others, max(self._others - 1, 0)) * (self._power + 1)
        resultant_bits = terms * height + (roots + 1) * costs.as_size(copies) * height
        each = costs.hadamard_product(
            int(terms), terms * self._growth * self._others, roots + 1, resultant_bits
        )
        return each.times(totals + products / 20 + 5 * len(self._rivals))

    @cached_property
    def _growth(self) -> float:
        """The bits that each tick adds to the denominators."""
        start = next(iter(self._rivals))
        terms = min(SAMPLED_TERMS, self._terms)
        return float(self._function.of([start]).series(start, terms).denom().bit_length() / terms)

    @cached_property
    def _series(self) -> tuple[dict[int, fmpq_poly], fmpz]:
        series = {
            start: self._function.of([start]).series(start, self._terms) for start in self._rivals
        }
        return series, fmpz(math.lcm(*(int(poly.denom()) for poly in series.values())))

    @cached_property
    def walkers(self) -> dict[int, Walker]:
        (series, unit), found = self._series, {}
        for start, poly in series.items():
            scaled = (poly * unit).numer()
            pmf = np.array([scaled[time] for time in range(self._terms)], dtype=object)
            found[start] = self.walker(pmf, -pmf.cumsum() + np.array([unit], dtype=object))
        return found

    def total(self, start: int, others: Array, power: int = 0) -> Real:
        """Wins are the first places, so the same sum is often asked for twice."""
        if (key := (start, power, *others)) not in self._totals:
            self._totals[key] = self._total(start, others, power)
        return self._totals[key]

    def _total(self, start: int, others: Array, power: int) -> fmpq:
        below = self._rivals[start].denominator
        if (key := str(below)) not in self._annihilators:
            self._annihilators[key] = _annihilator(below, self._others) ** (self._power + 1)
        annihilator, own = self._annihilators[key], self._function.of([start])
        weighted = others * np.arange(self._terms).astype(object) ** power
        above = fmpz_poly(weighted.tolist()).mul_low(annihilator, self._terms)
        key = f"{key}/{own.denominator}/{own.length}"
        if key not in self._residues:
            self._residues[key] = _Residues(annihilator, own, self._terms)
        numerator = fmpq_poly(above, self._series[1] ** self._others)
        return self._residues[key].total(numerator, own.numerators[start], self._most_bits)


def _without(starts: Sequence[int], start: int) -> list[int]:
    others = list(starts)
    others.remove(start)
    return others


def _reversed(poly: fmpz_poly, length: int) -> fmpz_poly:
    return fmpz_poly([poly[k] for k in reversed(range(length))])


class _Residues:
    """Sums of the residues of W / (A C) at the roots of C, for any W of bounded degree."""

    def __init__(self, annihilator: fmpz_poly, own: GeneratingFunction, terms: int) -> None:
        self._degree = own.length
        self._modulus = _reversed(own.denominator, self._degree + 1)
        self._lead, self._terms = own.denominator[0], terms
        self._powers = {1: fmpq_poly([0, 1])}
        self._annihilator = self._reduced(fmpq_poly(annihilator))
        # The roots of C are inside the unit circle, where A is at most the sum of its coefficients.
        largest = sum(abs(coefficient) for coefficient in annihilator.coeffs())
        self._resultant_bits = terms * self._lead.bit_length() + self._degree * largest.bit_length()
        self._unused, self._known = primes(), list[tuple[int, nmod_poly, nmod_poly, Any]]()
        self._trees: dict[int, Remainders] = {}
        self._resultant: fmpz | None = None

    def _reduced(self, poly: fmpq_poly) -> fmpq_poly:
        """Modulo C, by halves, which keeps the fractions far shorter than long division does."""
        modulus = fmpq_poly(self._modulus)
        if len(poly) <= 2 * self._degree + 2:
            return poly % modulus
        half = 1 << (len(poly) - 1).bit_length() - 1
        while half not in self._powers:
            known = max(self._powers)
            self._powers[2 * known] = self._powers[known] ** 2 % modulus
        low, high = self._reduced(poly.truncate(half)), self._reduced(poly.right_shift(half))
        return (low + high * self._powers[half]) % modulus

    def _prepare(self, count: int) -> None:
        """For each prime: C, the resultant times 1 / A modulo C, and the resultant."""
        above, below = self._annihilator.numer(), self._annihilator.denom()
        for _ in track(range(count - len(self._known)), "Inverting modulo primes"):
            for prime in self._unused:
                modulus, lead = nmod_poly(self._modulus, prime), self._lead % prime
                if lead and below % prime:
                    modulus, reduced = (
                        modulus / int(lead),
                        nmod_poly(above, prime) / int(below % prime),
                    )
                    if resultant := modulus.resultant(reduced) * pow(int(lead), self._terms, prime):
                        self._known.append(
                            (prime, modulus, reduced.xgcd(modulus)[1] * resultant, resultant)
                        )
                        break

    def total(self, numerator: fmpq_poly, own: fmpz_poly, most_bits: int) -> fmpq:
        """For W = numerator times `own` reversed. The sum must be below 2^most_bits."""
        scale = numerator.denom()
        bits = self._resultant_bits + self._lead.bit_length() + scale.bit_length() + most_bits + 2
        count = (bits // (costs.PRIME_BITS - 1) // 16 + 1) * 16
        self._prepare(count)
        known = list(islice(self._known, count))
        if count not in self._trees:
            self._trees[count] = Remainders([prime for prime, *_ in known])
        tree = self._trees[count]
        self._resultant = self._resultant or tree.combine([fmpz(int(each[3])) for each in known])
        factor = _reversed(own, self._degree) * scale
        # Reducing lengthens the coefficients, so a short product is left for each prime to reduce.
        if len(numerator) <= 4 * self._degree:
            product = numerator * factor
        else:
            product = self._reduced(self._reduced(numerator) * factor)
        above, below = product.numer(), product.denom()
        residues = []
        for prime, modulus, inverse, _ in track(known, "Summing modulo primes"):
            top = (nmod_poly(above, prime) * inverse % modulus)[self._degree - 1]
            residues.append(fmpz(int(top / int(below % prime))))
        return fmpq(tree.combine(residues), self._resultant * self._lead * scale)


def _annihilator(below: fmpz_poly, count: int) -> fmpz_poly:
    """A, for products of `count` roots of one denominator or 1, with integer coefficients.

    Each root occurs in C(d + m, m - 1) factors, so that power of Q(0) clears the denominators. No
    root is outside the unit circle, so what is left of a coefficient is below 2^degree.
    """
    if count < 2:
        return below**count * fmpz_poly([1, -1])
    degree = math.comb(below.degree() + count, count)
    copies = math.comb(below.degree() + count, count - 1)

    def residues(prime: int) -> list[Any] | None:
        if not below[0] % prime:
            return None
        sums = _power_sums_of_products(nmod_poly(below, prime), count, degree)
        found = _exp(-nmod_poly(sums.tolist(), prime).integral(), degree + 1)
        found *= pow(int(below[0]), copies, prime)
        return [found[k] for k in range(degree + 1)]

    bits = copies * below[0].bit_length() + degree
    found = fmpz_poly(from_residues(residues, bits, "Finding the recurrence").tolist())
    return found // found.content()


def _power_sums_of_products(below: nmod_poly, count: int, degree: int) -> Array:
    """From the roots' own power sums, which are the series of -Q' / Q, by Newton's identities."""
    terms = count * degree
    series = (-below.derivative()).mul_low(below.inverse_series_trunc(terms), terms)
    sums = np.array([series[k] for k in range(terms)], dtype=object) + 1
    complete: list[Any] = [1]
    for size in range(1, count + 1):
        parts = (sums[k - 1 :: k][:degree] * complete[size - k] for k in range(1, size + 1))
        complete.append(sum(parts) / size)
    return np.asarray(complete[-1])


def _exp(series: nmod_poly, terms: int) -> nmod_poly:
    """By Newton's iteration."""
    found, known = series * 0 + 1, 1
    while known < terms:
        known = min(2 * known, terms)
        logarithm = (
            found.derivative().mul_low(found.inverse_series_trunc(known), known - 1).integral()
        )
        found = found.mul_low(series.truncate(known) - logarithm + 1, known)
    return found
