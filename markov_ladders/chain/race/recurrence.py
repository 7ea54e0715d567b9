"""The recurrence that a product of several walks' chances satisfies.

Its roots are the products of the walks' own roots. It is found from their power sums (Bostan,
Flajolet, Salvy and Schost, "Fast computation of special resultants", 2006).
"""

import math
from typing import Any

import numpy as np
from flint import fmpz_poly, nmod_poly

from ..modular import from_residues
from ..weighted import Array


def annihilator(below: fmpz_poly, count: int) -> fmpz_poly:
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
