"""Large integers from their residues modulo many primes, by the Chinese remainder theorem."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from flint import fmpz, fmpz_poly, nmod_poly

from ..basics.progress import task, track
from .precision.costs import PRIME_BITS
from .weighted import Array

FEWEST_IN_A_GROUP = 16


def primes() -> Iterator[int]:
    """Each is just below 2^62, so that it fits a machine word."""
    return (odd for odd in count(2**PRIME_BITS - 1, -2) if fmpz(odd).is_prime())


def reductions(poly: fmpz_poly, moduli: Sequence[int]) -> Iterator[nmod_poly]:
    """The polynomial modulo each prime.

    Long coefficients are first reduced modulo the product of a group, which is far quicker.
    """
    size = abs(poly.height_bits()) // PRIME_BITS // 4
    if size < FEWEST_IN_A_GROUP:
        yield from (nmod_poly(poly, prime) for prime in moduli)
        return
    coefficients = poly.coeffs()
    for first in range(0, len(moduli), size):
        group = moduli[first : first + size]
        product = fmpz(math.prod(group))
        yield from reductions(fmpz_poly([each % product for each in coefficients]), group)


def from_residues(
    residues: Callable[[int], Sequence[Any] | None], bits: float, label: str
) -> Array:
    """The integers below 2^bits in size that have these residues. None passes over a prime."""
    found: list[tuple[Sequence[Any], int]] = []
    needed, unused = int(bits + 2) // (PRIME_BITS - 1) + 1, primes()
    with task(label) as report:
        while len(found) < needed:
            if (values := residues(prime := next(unused))) is not None:
                found.append((values, prime))
            report(len(found) / needed)
    columns = (
        np.array([fmpz(int(value)) for value in values], dtype=object) for values, _ in found
    )
    return np.asarray(Remainders([prime for _, prime in found]).combine(list(columns)))


class Remainders:
    """Residues are joined in pairs, up a tree, which takes nearly linear time."""

    def __init__(self, moduli: Sequence[int]) -> None:
        level = list(map(fmpz, moduli))
        self._levels: list[list[tuple[fmpz, fmpz, fmpz]]] = []
        for _ in track(range((len(level) - 1).bit_length()), "Pairing the primes"):
            pairs = list(zip(level[::2], level[1::2], strict=False))
            self._levels.append([(low, high, pow(low, -1, high)) for low, high in pairs])
            level = [low * high for low, high in pairs] + level[2 * len(pairs) :]
        self.modulus = level[0]

    def combine(self, residues: list[Any]) -> Any:
        """The value nearest to zero. Each residue may be an array of them."""
        for level in track(self._levels, "Joining the residues"):
            pairs = zip(residues[::2], residues[1::2], level, strict=False)
            joined = [
                first + (second - first) * inverse % high * low
                for first, second, (low, high, inverse) in pairs
            ]
            residues = joined + residues[2 * len(level) :]
        half = self.modulus // 2
        return (residues[0] + half) % self.modulus - half
