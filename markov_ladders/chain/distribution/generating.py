"""The generating function of the time to the goal: the sum of p(t) z^t is P(z) / Q(z).

With integer matrices, Q(z) = det(D I - S - z E). By Cramer's rule P is such a determinant too,
so no coefficient of either exceeds (2 D)^n. Both are found modulo enough primes to prove them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, nmod_mat, nmod_poly

from ...basics.progress import task
from ..precision.ladder import Precision, multiplication_seconds, size
from ..weighted import Array, Mask, WeightedChain
from .stepping import Snapshot


@dataclass(frozen=True)
class GeneratingFunction:
    """A numerator for each start, over one denominator that has no needless factor."""

    numerators: dict[int, fmpz_poly]
    denominator: fmpz_poly

    @property
    def length(self) -> int:
        """The most coefficients in any of the polynomials."""
        return max(len(poly) for poly in (self.denominator, *self.numerators.values()))

    @property
    def growth(self) -> int:
        """At most this many bits are added to the fractions by each tick."""
        return self.denominator[0].bit_length()

    def finish(self, start: int) -> fmpq:
        return fmpq(self.numerators[start](1), self.denominator(1))

    def moment(self, start: int, time: int, precision: Precision) -> Snapshot:
        """The walk at a time, exactly."""
        bits = size(time) * self.growth * self.length / 4
        precision.afford(
            f"following {size(time):.6g} turns", 1e-4 + 8 * multiplication_seconds(bits)
        )
        top, denominator = self.numerators[start], self.denominator
        done = _coefficient(top, denominator * fmpz_poly([1, -1]), time)
        return Snapshot(
            _coefficient(top, denominator, time), done, 1 - done, self.finish(start) - done
        )

    def series(self, start: int, terms: int) -> fmpq_poly:
        """The first terms of the series, by Newton's iteration for 1 / Q."""
        denominator = fmpq_poly(self.denominator)
        inverse, known = fmpq_poly([1 / denominator[0]]), 1
        while known < terms:
            known = min(2 * known, terms)
            inverse = inverse.mul_low(2 - denominator.mul_low(inverse, known), known)
        return inverse.mul_low(fmpq_poly(self.numerators[start]), terms)


def _coefficient(top: fmpz_poly, denominator: fmpz_poly, index: int) -> fmpq:
    """One term of top / bottom. Times bottom(-z), the denominator is even: halve the index."""
    while index:
        mirror = fmpz_poly(
            [-c if k % 2 else c for k, c in enumerate(denominator.coeffs()[: index + 1])]
        )
        top = fmpz_poly(top.mul_low(mirror, index + 1).coeffs()[index % 2 :: 2])
        denominator = fmpz_poly(denominator.mul_low(mirror, index + 1).coeffs()[::2])
        index //= 2
    return fmpq(top[0], denominator[0])


def seconds(chain: WeightedChain) -> float:
    """An estimate for `generating_function`."""
    states = float(len(chain))
    return (1 + states * math.log2(2 * chain.denominator) / 62) * states**2 * (2e-9 * states + 2e-7)


def generating_function(chain: WeightedChain, starts: Sequence[int]) -> GeneratingFunction:
    """For a chain whose first end is the goal, and in which every state can reach an end."""
    states = len(chain)
    entered = np.union1d(chain.next[chain.ticks & (chain.next < states)], starts)
    runs = np.diag([chain.denominator] * states) - _weights(chain, ~chain.ticks)[:, :states]
    ticks = _weights(chain, chain.ticks)
    parts = runs, ticks[:, entered], ticks[:, [states]], np.eye(states, dtype=int)[entered]
    matrices = [fmpz_mat(part.tolist()) for part in parts]
    rows = np.searchsorted(entered, starts).tolist()

    bound = 2 * (2 * chain.denominator) ** states
    modulus, found = 1, np.zeros((len(rows) + 1, len(entered) + 1), dtype=object)
    primes = _primes()
    with task("Finding the generating function") as report:
        while modulus <= bound:
            prime = next(primes)
            if (residues := _modulo(prime, matrices, rows)) is not None:
                found += (residues - found) * pow(modulus, -1, prime) % prime * modulus
                modulus *= prime
            report(modulus.bit_length() / bound.bit_length())
    signed = np.where(2 * found > modulus, found - modulus, found)
    polys = [fmpz_poly(row) for row in signed.tolist()]
    common = reduce(fmpz_poly.gcd, polys)
    denominator, *numerators = (poly // (common if common[0] > 0 else -common) for poly in polys)
    return GeneratingFunction(dict(zip(starts, numerators, strict=True)), denominator)


def _weights(chain: WeightedChain, edges: Mask) -> Array:
    dense = np.zeros((len(chain), len(chain) + chain.ends), dtype=object)
    rows, columns = np.nonzero(edges)
    np.add.at(dense, (rows, chain.next[edges]), np.array(chain.weights, dtype=object)[columns])
    return dense


def _primes() -> Iterator[int]:
    return (odd for odd in count(2**62 - 1, -2) if fmpz(odd).is_prime())


def _modulo(prime: int, matrices: list[fmpz_mat], rows: list[int]) -> Array | None:
    """The coefficients of Q and of each P, modulo a prime, unless it divides Q(0)."""
    runs, ticks, goal, select = (nmod_mat(matrix, prime) for matrix in matrices)
    determinant = runs.det()
    if not determinant:
        return None
    turn: Any = select * runs.solve(ticks)
    denominator = nmod_poly(turn.charpoly().coeffs()[::-1], prime) * determinant
    terms, column = turn.nrows() + 1, select * runs.solve(goal)
    series: list[list[Any]] = [[0] for _ in rows]
    for _ in range(terms - 1):
        for row, chances in zip(rows, series, strict=True):
            chances.append(column[row, 0])
        column = turn * column
    polys = [denominator, *(nmod_poly(chances, prime) * denominator for chances in series)]
    return np.array([[int(poly[k]) for k in range(terms)] for poly in polys], dtype=object)
