"""The generating function of the time to the goal: the sum of p(t) z^t is P(z) / Q(z).

With the integer matrices of `ticks`, Q(z) = det(D - S - z E). By Cramer's rule P is such a
determinant too. Row i of either has coefficients of at most 2 D_i in all, so no coefficient of P or
Q exceeds the product of the 2 D_i. Both are found modulo enough primes to prove them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly, fmpz_mat, fmpz_poly, nmod_mat, nmod_poly
from scipy.sparse import csgraph

from ..modular import from_residues
from ..precision import costs
from ..precision.ladder import Precision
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

    def of(self, starts: Sequence[int]) -> "GeneratingFunction":
        """For some of the starts alone, in lowest terms."""
        numerators = {start: self.numerators[start] for start in starts}
        common = reduce(fmpz_poly.gcd, numerators.values(), self.denominator)
        common = common if common[0] * self.denominator[0] > 0 else -common
        reduced = {start: poly // common for start, poly in numerators.items()}
        return GeneratingFunction(reduced, self.denominator // common)

    def finish(self, start: int) -> fmpq:
        return fmpq(self.numerators[start](1), self.denominator(1))

    def snapshot(self, start: int, time: int, precision: Precision) -> Snapshot:
        """The walk at a time, exactly. Each tick adds at most the bits of Q(0) to the fractions."""
        size, growth = costs.as_size(time), self.denominator[0].bit_length()
        precision.afford(
            f"following {size:.6g} steps", costs.series_coefficient(size, growth, self.length)
        )
        above, below = self.numerators[start], self.denominator
        cdf = _coefficient(above, below * fmpz_poly([1, -1]), time)
        return Snapshot(_coefficient(above, below, time), cdf, 1 - cdf, self.finish(start) - cdf)

    def series(self, start: int, terms: int) -> fmpq_poly:
        """The first terms of the series, by Newton's iteration for 1 / Q."""
        below = fmpq_poly(self.denominator)
        inverse, known = fmpq_poly([1 / below[0]]), 1
        while known < terms:
            known = min(2 * known, terms)
            inverse = inverse.mul_low(2 - below.mul_low(inverse, known), known)
        return inverse.mul_low(fmpq_poly(self.numerators[start]), terms)


def _coefficient(above: fmpz_poly, below: fmpz_poly, index: int) -> fmpq:
    """One term of a quotient (Bostan and Mori, 2021). Times below(-z), the denominator is even."""
    while index:
        mirror = fmpz_poly([-c if k % 2 else c for k, c in enumerate(below.coeffs()[: index + 1])])
        above = fmpz_poly(above.mul_low(mirror, index + 1).coeffs()[index % 2 :: 2])
        below = fmpz_poly(below.mul_low(mirror, index + 1).coeffs()[::2])
        index //= 2
    return fmpq(above[0], below[0])


def separate_parts(chain: WeightedChain, starts: Sequence[int]) -> list[Array]:
    """The sets of states that no edge joins. Each is cheaper alone than all are together."""
    if len(set(starts)) == 1:
        return [np.arange(len(chain))]
    among_states = chain.graph[: len(chain), : len(chain)]
    _, labels = csgraph.connected_components(among_states, directed=False)
    return [np.flatnonzero(labels == label) for label in np.unique(labels[list(starts)])]


def generating_function(chain: WeightedChain, starts: Sequence[int]) -> GeneratingFunction:
    """For a chain whose first absorbing state is the goal, and whose other states are transient."""
    fractions: dict[int, tuple[fmpz_poly, fmpz_poly]] = {}
    for states in separate_parts(chain, starts):
        own = np.intersect1d(states, starts)
        below, *aboves = _polynomials(chain.within(states), np.searchsorted(states, own))
        fractions |= {
            start: (above, below) for start, above in zip(own.tolist(), aboves, strict=True)
        }
    common = fmpz_poly([1])
    for _, below in fractions.values():
        common *= below // common.gcd(below)
    numerators = {start: above * (common // below) for start, (above, below) in fractions.items()}
    return GeneratingFunction(numerators, common).of(starts)


def _polynomials(chain: WeightedChain, starts: Array) -> list[fmpz_poly]:
    """Q, and then P for each start. Only states that a tick can lead to add to their degree."""
    states = len(chain)
    entered = np.union1d(chain.target[chain.ticks & (chain.target < states)], starts)
    runs = np.diag(chain.totals.astype(object)) - _weights(chain, ~chain.ticks)[:, :states]
    ticks = _weights(chain, chain.ticks)
    parts = runs, ticks[:, entered], ticks[:, [states]], np.eye(states, dtype=int)[entered]
    matrices = [fmpz_mat(part.tolist()) for part in parts]
    rows = np.searchsorted(entered, starts).tolist()
    label, bits = "Finding the generating function", chain.total_bits + states
    found = from_residues(lambda prime: _modulo(prime, matrices, rows), bits, label)
    return [fmpz_poly(row) for row in found.reshape(len(rows) + 1, -1).tolist()]


def _weights(chain: WeightedChain, edges: Mask) -> Array:
    dense = np.zeros((len(chain), chain.size), dtype=object)
    np.add.at(dense, (chain.source[edges], chain.target[edges]), chain.weight[edges].astype(object))
    return dense


def _modulo(prime: int, matrices: list[fmpz_mat], rows: list[int]) -> list[Any] | None:
    """The coefficients of Q and of each P, modulo a prime, unless it divides Q(0)."""
    runs, ticks, goal, select = (nmod_mat(matrix, prime) for matrix in matrices)
    determinant = runs.det()
    if not determinant:
        return None
    tick: Any = select * runs.solve(ticks)
    below = nmod_poly(tick.charpoly().coeffs()[::-1], prime) * determinant
    terms, column = tick.nrows() + 1, select * runs.solve(goal)
    series: list[list[Any]] = [[0] for _ in rows]
    for _ in range(terms - 1):
        for row, chances in zip(rows, series, strict=True):
            chances.append(column[row, 0])
        column = tick * column
    polys = [below, *(nmod_poly(chances, prime) * below for chances in series)]
    return [poly[k] for poly in polys for k in range(terms)]
