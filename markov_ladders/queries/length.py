"""How long a game lasts."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from flint import arb, ctx, fmpq

from ..basics import limits
from ..basics.display import Displayed
from ..basics.errors import InputError, quote
from ..basics.numbers import INFINITY, SHOWN_DIGITS, Number
from ..basics.values import as_ratio, as_whole, choice, whole
from ..chain.distribution.time_distribution import TimeDistribution
from ..chain.precision.ladder import AccuracyRequest, Precision, Real, evaluate_one
from .compiled import CompiledGame
from .multiplayer import length_distribution

UNITS = ("turns", "rolls", "rounds")
UNTIL = ("first", "all")


@dataclass(frozen=True, eq=False)
class Length(Displayed):
    """The distribution of a game's length. A game that never finishes has infinite length.

    Each figure is worked out when it is asked for.

    >>> from markov_ladders import Board, Game, Rules
    >>> length = Game(Board(squares=2), Rules("classic", die=2)).length()
    >>> length.mean(), length.var(), length.pmf(3), length.median()
    (Fraction(2, 1), Fraction(2, 1), Fraction(1, 8), 1)
    """

    unit: str
    until: str
    start: tuple[int, ...]
    _distribution: TimeDistribution = field(repr=False)
    _request: AccuracyRequest = field(repr=False)

    def finish(self) -> Number:
        """The chance that the game finishes."""
        return self._evaluate(lambda precision: self._distribution.moment(0, precision))

    def mean(self) -> Number:
        """The expected length, which is infinite if the game may never finish."""
        return self.mean_if_finished() if self._distribution.sure else INFINITY

    def var(self) -> Number:
        """The variance."""
        return self.var_if_finished() if self._distribution.sure else INFINITY

    def std(self) -> Number:
        """The standard deviation: a fraction only if the variance is a perfect square."""
        if not self._distribution.sure:
            return INFINITY
        wanted = replace(self._request, exact=self._request.exact and None)
        return evaluate_one(self._deviation, wanted)

    def _deviation(self, precision: Precision) -> Real:
        variance = self._distribution.variance(precision)
        if isinstance(variance, fmpq) and variance.p.is_square() and variance.q.is_square():
            return variance.sqrt()
        with ctx.workprec(max(ctx.prec, 4 * (self._request.digits or SHOWN_DIGITS) + 64)):
            return arb(variance).nonnegative_part().sqrt()

    def mean_if_finished(self) -> Number:
        """The mean of the games that finish."""
        return self._evaluate(self._finishing().mean)

    def var_if_finished(self) -> Number:
        """The variance of the games that finish."""
        return self._evaluate(self._finishing().variance)

    def _finishing(self) -> TimeDistribution:
        if not self._distribution.sure and self._distribution.shortest is None:
            raise InputError("no game on this board finishes, so finished games have no mean.")
        return self._distribution

    def pmf(self, n: int) -> Number:
        """The chance that the length is exactly n."""
        return self._evaluate(lambda precision: self._distribution.pmf(_time(n), precision))

    def cdf(self, n: int) -> Number:
        """The chance that the length is at most n."""
        return self._evaluate(lambda precision: self._distribution.cdf(_time(n), precision))

    def sf(self, n: int) -> Number:
        """The chance that the length is more than n."""
        return self._evaluate(lambda precision: self._distribution.sf(_time(n), precision))

    def ppf(self, q: object) -> int | float:
        """The least n whose cdf reaches q, or infinity. 0.9 means 9/10 exactly."""
        share = as_ratio(q)
        if share is None or not 0 < share <= 1:
            raise InputError(f"{quote(q)} cannot be a quantile. Use a share above 0, up to 1.")
        found = self._distribution.quantile(
            fmpq(share.numerator, share.denominator), self._request.budget
        )
        return found or math.inf

    def median(self) -> int | float:
        """The least n by which half of the games have finished, or infinity."""
        return self.ppf("1/2")

    def mode(self) -> int | float:
        """The likeliest finite length, and the smallest of a tie. Infinity if there is none."""
        return self._distribution.mode(self._request.budget) or math.inf

    def shortest(self) -> int | float:
        """The least possible length, or infinity."""
        return self._distribution.shortest or math.inf

    def _evaluate(self, compute: Callable[[Precision], Real]) -> Number:
        return evaluate_one(compute, self._request)

    def _within(self, wanted: AccuracyRequest) -> "Length":
        """The same distribution, under another demand."""
        return replace(self, _request=wanted)


def _time(n: object) -> int:
    negative = (as_whole(n) or 0) < 0
    return 0 if negative else whole(n, "a length of game", 0, limits.TURNS)


def length(
    compiled: CompiledGame,
    squares: tuple[int, ...],
    unit: str | None,
    until: str,
    wanted: AccuracyRequest,
) -> Length:
    unit = choice(unit or ("rounds" if squares[1:] else "turns"), "unit", UNITS)
    until = choice(until, "value of until", UNTIL)
    distribution = length_distribution(compiled.moves, squares, unit, until, wanted)
    return Length(unit, until, squares, distribution, wanted)
