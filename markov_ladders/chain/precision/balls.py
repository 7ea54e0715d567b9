"""Fractions and balls, which mix freely, and the Numbers that they become.

A ball is a middle and a radius, in FLINT's arithmetic. Every operation on balls gives a ball that
surely holds the true result (Johansson, "Arb", 2017).
"""

from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb

from ...basics.errors import TooCostly
from ...basics.numbers import SHOWN_DIGITS, Approximate, Exact, Infinite, Number, proven_digits

Real: TypeAlias = Any  # an fmpq or an arb

MOST_BITS = 2**16
SMALLEST = arb((1, -2 * MOST_BITS))  # anything smaller is reported as zero, give or take this


def give_or_take(middle: Real, radius: Real) -> arb:
    """A ball around a value, wider by the largest that `radius` may be."""
    return arb(middle) + arb(0, abs(arb(radius)).upper())


def as_chance(value: Real) -> Real:
    """A chance's ball, moved so that rounding leaves its middle between 0 and 1."""
    if isinstance(value, arb) and not 0 <= value.mid() <= 1:
        return give_or_take(int(value.mid() > 1), value.rad())
    return value


def at_least(first: Real, second: Real) -> bool | None:
    """Whether first >= second, or None if their balls leave it in doubt."""
    return True if first >= second else False if first < second else None


def sign(first: Real, second: Real) -> int | None:
    """The sign of first - second, or None if their balls leave it in doubt."""
    return 1 if first > second else -1 if first < second else 0 if first == second else None


def has_digits(ball: arb, digits: int, is_demanded: bool) -> bool:
    """Whether a ball proves so many significant digits."""
    if abs(ball) < SMALLEST and (ball == 0 or not is_demanded):
        return True
    if abs(ball) < SMALLEST:
        raise TooCostly.of("a chance is below 1e-39000, the limit for digits.", digits=digits)
    if abs(ball) > SMALLEST and ball.rel_accuracy_bits() > 3.33 * digits + 8:
        return True
    return proven_digits(*_middle_and_radius(ball)) >= digits


def to_exact(value: Any, digits: int = SHOWN_DIGITS) -> Exact:
    return Exact.in_lowest_terms(int(value.numerator), int(value.denominator), digits)


def to_number(value: Real, digits: int, as_float: bool) -> Number:
    """A solver's value as the user gets it."""
    if isinstance(value, Infinite):
        return value
    if isinstance(value, arb):
        number: Number = Approximate(*_middle_and_radius(value), digits)
    else:
        exact = to_exact(value, digits)
        number = Approximate(Fraction(exact), Fraction(0), digits) if as_float else exact
    return number


def _middle_and_radius(ball: arb) -> tuple[Fraction, Fraction]:
    middle, radius = ball.mid(), ball.rad()
    if middle != 0 and abs(middle) < SMALLEST:
        middle, radius = arb(0), (radius + SMALLEST).upper()
    if 0 < radius < SMALLEST:
        radius = SMALLEST
    return _fraction(middle), _fraction(radius)


def _fraction(point: arb) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    return Fraction(mantissa << max(exponent, 0), 1 << max(-exponent, 0))
