"""Vectors of integers over one denominator. Their arithmetic has no rounding to account for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq
from scipy.sparse import csr_array

from ..precision.balls import Real, give_or_take
from ..weighted import Array, Mask, WeightedChain
from .limbs import BITS, MASK, Limbs, terms_of


def largest(integers: Array | Limbs) -> int:
    """The greatest absolute value, or for limbs a little more."""
    if isinstance(integers, Limbs):
        return integers.bound()
    return int(max(integers.max(initial=0), -integers.min(initial=0)))


def with_room(integers: Array, factor: Any) -> Array:
    """The same integers, in a type that can hold `factor` times any of them."""
    if integers.dtype == object or (largest(integers) + 1) * int(factor) < 2**62:
        return integers
    return integers.astype(object)


def times(integers: Array, factor: Any) -> Array:
    """An exact product, whatever its size. The factor may be an array."""
    if isinstance(factor, np.ndarray):
        return np.asarray(with_room(integers, largest(factor)) * factor)
    if factor == 1:
        return integers
    roomy = with_room(integers, factor)
    return np.asarray(roomy * (factor if roomy.dtype == object else int(factor)))


def plus(first: Array, second: Array) -> Array:
    """An exact sum, whatever its size."""
    return np.asarray(with_room(first, 2) + with_room(second, 2))


def _weighted(values: Array, weights: Array) -> Array:
    """Multiplying long integers by 1 would copy them."""
    return values if weights.max(initial=1) == 1 else values * weights


def pull(chain: WeightedChain, values: Array, edges: Mask | None = None) -> Array:
    """For each state, the sum over its edges of weight times the value where the edge leads."""
    values = with_room(np.append(values, 0), 2 * chain.largest_total)
    target = chain.target if edges is None else np.where(edges, chain.target, -1)
    return chain.by_state(_weighted(values[target], chain.weight))


def push(chain: WeightedChain, values: Array) -> Array:
    """For each state, the sum over the edges into it of weight times the value where they start."""
    values = with_room(values, 2 * chain.largest_total * len(chain))
    total = np.zeros(chain.size, dtype=values.dtype)
    np.add.at(
        total,
        chain.target,
        _weighted(values[chain.source], chain.weight).astype(values.dtype, copy=False),
    )
    return total


@dataclass(frozen=True, eq=False)
class Vector:
    """The numbers `numerators / denominator`, each within `radius` of the truth, or exact.

    The numerators are an array, or `Limbs` over a power of 2.
    """

    numerators: Any
    denominator: Any = 1
    radius: arb | None = None

    def __getitem__(self, index: int) -> Real:
        return self.value(self.numerators[index])

    def value(self, numerator: Any) -> Real:
        numerator = int(numerator) if isinstance(numerator, np.integer) else numerator
        if self.radius is None:
            return fmpq(numerator, self.denominator)
        return give_or_take(arb(numerator) / self.denominator, self.radius)

    def __add__(self, other: "Vector") -> "Vector":
        both, common = (self, other), self.denominator * fmpq(other.denominator, self.denominator).p
        scaled = [(each.numerators, common // each.denominator) for each in both]
        radii = [each.radius for each in both if each.radius is not None]
        return Vector(_total(scaled), common, sum(radii, arb(0)) if radii else None)

    def pulled(self, chain: WeightedChain, edges: Mask, absorbed: tuple[int, ...]) -> "Vector":
        """`pull`, given the value of each absorbing state. The radius is per unit of weight."""
        ends = times(np.array(absorbed, dtype=np.int64), self.denominator)
        if isinstance(self.numerators, Limbs):
            pulled = _pulled_limbs(chain, self.numerators, ends.astype(object), edges)
            return Vector(pulled, self.denominator, self.radius)
        numerators = pull(chain, np.concatenate([self.numerators, ends]), edges)
        return Vector(numerators, self.denominator, self.radius)


def _total(scaled: list[tuple[Any, Any]]) -> Array | Limbs:
    """The sum of two vectors of integers, each times its factor."""
    has_limbs = any(isinstance(values, Limbs) for values, _ in scaled)
    if has_limbs and all(is_short(values) and int(by).bit_count() == 1 for values, by in scaled):
        return Limbs.total(
            term for values, by in scaled for term in terms_of(values, by.bit_length() - 1)
        )
    return plus(*(times(as_array(values), by) for values, by in scaled))


def is_short(integers: Array | Limbs) -> bool:
    """Whether they are held in machine words."""
    return isinstance(integers, Limbs) or integers.dtype != object


def as_array(integers: Array | Limbs) -> Array:
    return integers.astype(object) if isinstance(integers, Limbs) else integers


def _pulled_limbs(chain: WeightedChain, values: Limbs, ends: Array, edges: Mask) -> Limbs:
    """The ends' values are not negative, and may have more digits than the states' have."""
    offsets = np.append(0, np.cumsum(chain.by_state(edges, np.int32)))
    entries = chain.weight[edges].astype(np.int64), chain.target[edges], offsets
    weights = csr_array(entries, shape=(len(chain), chain.size))
    count = max(len(values.digits), largest(ends).bit_length() // BITS + 1)
    digits = values.digits + [np.zeros(len(chain), np.int64)] * (count - len(values.digits))
    return Limbs.total(
        (weights @ np.append(digit, (ends >> shift & MASK).astype(np.int64)), shift)
        for digit, shift in Limbs(digits).terms()
    )
