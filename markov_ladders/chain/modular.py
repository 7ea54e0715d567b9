"""Large integers from their residues modulo many primes, by the Chinese remainder theorem."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from flint import fmpz

from ..basics.progress import task
from .precision.costs import PRIME_BITS
from .weighted import Array


def primes() -> Iterator[int]:
    """Each is just below 2^62, so that it fits a machine word."""
    return (odd for odd in count(2**PRIME_BITS - 1, -2) if fmpz(odd).is_prime())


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
        while len(level) > 1:
            pairs = list(zip(level[::2], level[1::2], strict=False))
            self._levels.append([(low, high, pow(low, -1, high)) for low, high in pairs])
            level = [low * high for low, high in pairs] + level[2 * len(pairs) :]
        self.modulus = level[0]

    def combine(self, residues: list[Any]) -> Any:
        """The value nearest to zero. Each residue may be an array of them."""
        for level in self._levels:
            pairs = zip(residues[::2], residues[1::2], level, strict=False)
            joined = [
                first + (second - first) * inverse % high * low
                for first, second, (low, high, inverse) in pairs
            ]
            residues = joined + residues[2 * len(level) :]
        half = self.modulus // 2
        return (residues[0] + half) % self.modulus - half
