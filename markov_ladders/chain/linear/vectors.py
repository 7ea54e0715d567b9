"""Vectors of integers over one denominator. Their arithmetic has no rounding to account for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq

from ..precision.ladder import Real, give_or_take
from ..weighted import Array, Mask, WeightedChain


def largest(integers: Array) -> int:
    """The greatest absolute value."""
    return int(max(integers.max(initial=0), -integers.min(initial=0)))


def with_room(integers: Array, factor: Any) -> Array:
    """The same integers, in a type that can hold `factor` times any of them."""
    if integers.dtype == object or (largest(integers) + 1) * int(factor) < 2**62:
        return integers
    return integers.astype(object)


def times(integers: Array, factor: Any) -> Array:
    """An exact product, whatever its size."""
    if factor == 1:
        return integers
    roomy = with_room(integers, factor)
    return np.asarray(roomy * (factor if roomy.dtype == object else int(factor)))


def plus(first: Array, second: Array) -> Array:
    """An exact sum, whatever its size."""
    return np.asarray(with_room(first, 2) + with_room(second, 2))


def pull(chain: WeightedChain, values: Array, edges: Mask | None = None) -> Array:
    """For each state, the sum over its edges of weight times the value where the edge leads."""
    values = with_room(np.append(values, 0), 2 * chain.denominator)
    total = np.zeros(len(chain), dtype=values.dtype)
    for edge, weight in enumerate(chain.weights):
        target = chain.next[:, edge]
        if edges is not None:
            target = np.where(edges[:, edge], target, -1)
        total += values[target] if weight == 1 else values[target] * weight
    return total


def push(chain: WeightedChain, values: Array) -> Array:
    """For each state and end, the sum over the edges into it of weight times the value there."""
    values = with_room(values, 2 * chain.denominator * len(chain))
    total = np.zeros(len(chain) + chain.ends, dtype=values.dtype)
    for edge, weight in enumerate(chain.weights):
        np.add.at(total, chain.next[:, edge], values * weight)
    return total


@dataclass(frozen=True, eq=False)
class Vector:
    """The numbers `tops / bottom`, each within `radius` of the truth. None means exactly."""

    numerators: Array
    denominator: Any = 1
    radius: arb | None = None

    def __getitem__(self, index: int) -> Real:
        return self.value(self.numerators[index])

    def value(self, top: Any) -> Real:
        """The number that has this numerator."""
        top = int(top) if isinstance(top, np.integer) else top
        if self.radius is None:
            return fmpq(top, self.denominator)
        return give_or_take(arb(top) / self.denominator, self.radius)

    def __add__(self, other: "Vector") -> "Vector":
        denominator = self.denominator * fmpq(other.denominator, self.denominator).p
        mine, theirs = (times(it.numerators, denominator // it.denominator) for it in (self, other))
        radii = [it.radius for it in (self, other) if it.radius is not None]
        return Vector(plus(mine, theirs), denominator, sum(radii, arb(0)) if radii else None)

    def pulled(
        self, chain: WeightedChain, edges: Mask | None, at_ends: tuple[int, ...]
    ) -> "Vector":
        """`pull` for this vector, given the value of each end."""
        ends = times(np.array(at_ends, dtype=np.int64), self.denominator)
        radius = None if self.radius is None else self.radius * chain.denominator
        return Vector(
            pull(chain, np.concatenate([self.numerators, ends]), edges), self.denominator, radius
        )
