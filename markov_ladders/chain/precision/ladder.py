"""How precisely to work: try fractions if they are cheap, else balls of more and more bits.

A solver is a function of a `Precision`. It returns a fraction, or a ball that holds the truth.
Before any long work it states an estimate, from sizes alone, and the level may refuse it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from flint import arb, ctx, fmpq

from ...basics import limits
from ...basics.errors import LimitError
from ...basics.numbers import SHOWN_DIGITS, Approximate, Exact, Infinite, Number, proven_digits

Real: TypeAlias = Any  # an fmpq or an arb, which mix freely
Verdict = TypeVar("Verdict")

MACHINE_BITS = 64
MOST_BITS = 2**16
GUARD_BITS = 64
ENOUGH_DIGITS = 8  # with fewer, the bits are raised though nobody asked
SMALLEST = arb((1, -2 * MOST_BITS))  # anything smaller is reported as zero, give or take this


@dataclass(frozen=True)
class Precision:
    """Exact arithmetic if `bits` is 0, or else errors of about 2^-bits."""

    bits: int
    budget: float = limits.MOST_SECONDS
    digits: int | None = None

    @property
    def exact(self) -> bool:
        return not self.bits

    @property
    def machine(self) -> bool:
        """Whether to settle for what the machine's floats can prove."""
        return self.bits == MACHINE_BITS

    def scalar(self, top: Any, denominator: Any = 1) -> Real:
        """A fraction, in this level's arithmetic."""
        return fmpq(top, denominator) if self.exact else arb(top) / denominator

    def shared(self, count: int) -> "Precision":
        """The level for each of `count` pieces of work that share the budget."""
        return replace(self, budget=self.budget / max(count, 1))

    def afford(self, work: str, seconds: float, memory: float = 0) -> None:
        """Refuse work that is past the budget."""
        if memory > limits.MOST_BYTES:
            need, limit = f"{memory / 2**30:.3g} GB", f"{limits.MOST_BYTES / 2**30:.0f} GB"
        elif seconds > self.budget:
            need, limit = _duration(seconds), _duration(self.budget)
        else:
            return
        manner, remedy = "", "Ask about a smaller game."
        if self.exact:
            manner, remedy = " in fractions", "Leave out --exact to get proven digits."
        elif self.digits and not self.machine:
            manner, remedy = f" to {self.digits} digits", "Ask for fewer digits."
        raise LimitError(f"{work}{manner} would take about {need}; the limit is {limit}. {remedy}")


def afford(work: str, seconds: float, memory: float = 0) -> None:
    """Refuse work past the stated limits, where no precision is in question."""
    Precision(MACHINE_BITS).afford(work, seconds, memory)


def _duration(seconds: float) -> str:
    for name, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {name}"
    return f"{seconds:.3g} seconds"


def size(count: int) -> float:
    """A count as a float for an estimate, however large it is."""
    return float(min(count, 10**60))


def multiplication_seconds(bits: float) -> float:
    """An estimate for one product of two numbers of this length, called from Python."""
    return 2e-7 + 1.2e-11 * float(bits**1.4)


@dataclass(frozen=True)
class AccuracyRequest:
    """What the user asked for. `budget` is lower for figures that they did not ask for by name."""

    exact: bool | None = None
    digits: int | None = None
    budget: float = limits.MOST_SECONDS

    def levels(self) -> Iterator[Precision]:
        """The inexact levels to try, in order."""
        digits = self.digits or SHOWN_DIGITS
        if digits <= 15:
            yield Precision(MACHINE_BITS, self.budget, self.digits)
        budget = self.budget if self.digits else min(self.budget, limits.PATIENT_SECONDS / 3)
        bits = max(128, 32 * math.ceil(digits * math.log2(10) / 32) + 32)
        while bits <= MOST_BITS:
            yield Precision(bits, budget, self.digits)
            bits *= 3


def run(work: Callable[[Precision], Verdict], precision: Precision) -> Verdict:
    """Do the work with FLINT's precision set for the level."""
    with ctx.workprec(max(precision.bits, MACHINE_BITS) + GUARD_BITS):
        return work(precision)


@contextmanager
def series_of(terms: int) -> Iterator[None]:
    """Let FLINT's power series have this many terms."""
    usual, ctx.cap = ctx.cap, terms
    try:
        yield
    finally:
        ctx.cap = usual


def evaluate(
    compute: Callable[[Precision], Sequence[Real]], accuracy: AccuracyRequest
) -> list[Number]:
    """The values that `compute` returns, at the first level that meets the demand."""
    if accuracy.exact:
        return [to_number(value, accuracy) for value in run(compute, Precision(0, accuracy.budget))]
    if accuracy.exact is None:
        with suppress(LimitError):
            values = run(compute, Precision(0, limits.EASY_SECONDS))
            return [to_number(value, accuracy) for value in values]
    return [to_number(value, accuracy) for value in _enclose(compute, accuracy)]


def evaluate_one(compute: Callable[[Precision], Real], accuracy: AccuracyRequest) -> Number:
    """As `settle`, for a single value."""
    return evaluate(lambda precision: [compute(precision)], accuracy)[0]


def _enclose(
    compute: Callable[[Precision], Sequence[Real]], accuracy: AccuracyRequest
) -> Sequence[Real]:
    usable = None
    refusal = LimitError(f"{MOST_BITS:,} bits, the limit, prove too few digits. Try --exact.")
    for precision in accuracy.levels():
        try:
            values = run(compute, precision)
        except LimitError as error:
            refusal = error
            break
        balls = [value for value in values if isinstance(value, arb)]
        if all(ball.is_finite() for ball in balls):
            usable = values
            if all(_sharp(ball, accuracy.digits) for ball in balls):
                return values
            if precision.bits > 1000:  # No ball has significant digits if the truth is zero.
                with suppress(LimitError):
                    return run(compute, Precision(0, limits.EASY_SECONDS))
    if usable is None or accuracy.digits:
        raise refusal
    return usable


def _sharp(ball: arb, digits: int | None) -> bool:
    wanted = digits or ENOUGH_DIGITS
    if abs(ball) < SMALLEST and (ball == 0 or not digits):
        return True
    if abs(ball) < SMALLEST:
        raise LimitError("a chance is below 1e-39000, the limit for digits. Leave out --digits.")
    if abs(ball) > SMALLEST and ball.rel_accuracy_bits() > 3.33 * wanted + 8:
        return True
    return proven_digits(*_middle_and_radius(ball)) >= wanted


def to_number(value: Real, accuracy: AccuracyRequest) -> Number:
    """A solver's value as the user gets it."""
    digits = accuracy.digits or SHOWN_DIGITS
    if isinstance(value, Infinite):
        return value
    if isinstance(value, arb):
        return Approximate(*_middle_and_radius(value), digits)
    number = Exact._from_lowest_terms(int(value.numerator), int(value.denominator), digits)
    return Approximate(Fraction(number), Fraction(0), digits) if accuracy.exact is False else number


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


def decide(attempt: Callable[[Precision], Verdict | None], budget: float) -> Verdict:
    """The verdict of the first level that leaves no doubt. Only fractions can prove a tie."""
    refusal = LimitError("two chances are too close to tell apart within the limit on work.")
    for bits in (MACHINE_BITS, 192, 0, 768, 3072):
        try:
            verdict = run(attempt, Precision(bits, budget))
        except LimitError:
            if bits == MACHINE_BITS:
                raise
            continue
        if verdict is not None:
            return verdict
    raise refusal


def at_least(first: Real, second: Real) -> bool | None:
    """Whether first >= second, or None if their balls leave it in doubt."""
    return True if first >= second else False if first < second else None


def sign(first: Real, second: Real) -> int | None:
    """The sign of first - second, or None if their balls leave it in doubt."""
    return 1 if first > second else -1 if first < second else 0 if first == second else None


def give_or_take(middle: Real, radius: Real) -> arb:
    """A ball around a value, wider by the largest that `radius` may be."""
    return arb(middle) + arb(0, abs(arb(radius)).upper())
