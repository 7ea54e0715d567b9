"""Very many integers of a few hundred bits, held as a few arrays of their digits.

As Python's integers they would take ten times as long. Every operation that a solve needs is a
linear map, so it acts on each array of digits alone, and the results are added with carries.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from ..weighted import Array

BITS = 32
MASK = 2**BITS - 1
MOST_FACTOR = 2**28  # Digits may be multiplied by twice this, and still fit 64 bits with room.

Term: TypeAlias = tuple[Array, int]  # 64-bit integers, and the power of 2 that multiplies them


@dataclass(frozen=True, eq=False)
class Limbs:
    """The digits come lowest first. Only the last has a sign."""

    digits: list[Array]

    @classmethod
    def total(cls, terms: Iterable[Term]) -> "Limbs":
        """The exact sum of one term or more."""
        digits: list[Array] = []
        for values, shift in terms:
            at, offset = divmod(shift, BITS)
            high = values >> (BITS - offset)
            parts = (
                [(values << offset) & MASK, high & MASK, high >> BITS]
                if offset
                else [values & MASK, high]
            )
            digits += [
                np.zeros(len(values), np.int64) for _ in range(at + len(parts) - len(digits))
            ]
            for digit, part in zip(digits[at:], parts, strict=False):
                digit += part
        for low, high in pairwise(digits):
            high += low >> BITS
            low &= MASK
        while len(digits) > 1 and digits[-1].min() >= -1 and digits[-1].max() <= 0:
            top = digits.pop()
            digits[-1] += top << BITS
        return cls(digits)

    def __len__(self) -> int:
        return len(self.digits[0])

    def __getitem__(self, index: int) -> int:
        return sum(int(digit[index]) << shift for digit, shift in self.terms())

    def terms(self, shift: int = 0) -> list[Term]:
        """Of the integers times 2^shift."""
        return [(digit, shift + BITS * at) for at, digit in enumerate(self.digits)]

    def bound(self) -> int:
        """At least the greatest absolute value, and at most three times it."""
        top = int(abs(self.digits[-1]).max())
        return top if len(self.digits) == 1 else (top + 1) << BITS * (len(self.digits) - 1)

    def shifted_down(self, bits: int) -> Array:
        """The lowest 64 bits of the integers over 2^bits, rounded down."""
        found = np.zeros(len(self), np.int64)
        for digit, shift in self.terms(-bits):
            if 0 <= shift < 64:
                found += digit << shift
            elif shift < 0:
                found += digit >> min(-shift, 63)
        return found

    def astype(self, dtype: Any) -> Array:
        """As an array of Python's integers."""
        return np.asarray(sum(digit.astype(dtype) << shift for digit, shift in self.terms()))


def terms_of(integers: Array | Limbs, shift: int = 0) -> list[Term]:
    """For limbs, or for 64-bit integers."""
    return integers.terms(shift) if isinstance(integers, Limbs) else [(integers, shift)]
