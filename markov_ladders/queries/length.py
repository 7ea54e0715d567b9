"""How long a game lasts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

from flint import fmpq

from ..basics import limits
from ..basics.display import Result
from ..basics.errors import InputError
from ..basics.numbers import INFINITY, Number
from ..basics.values import as_ratio, choice, whole
from ..chain.distribution.time_distribution import TimeDistribution
from ..chain.precision.ladder import AccuracyRequest, evaluate_one
from ..model.graph import ENDS_ROLL
from ..model.telling import Move, moves_along
from .compiled import CompiledGame, Subject
from .distribution import Distribution
from .listing import Bin, Chances
from .multiplayer import length_distribution
from .omissions import AT_A_GLANCE, Omissions

UNITS = ("turns", "rolls", "rounds")
UNTIL = ("first", "all")
QUANTILES = ("0.25", "0.5", "0.75", "0.9", "0.99")


@dataclass(frozen=True)
class LengthSummary(Result):
    """All that `turns` shows. A whole number is None if it is infinite, or is left out."""

    subject: Subject | None
    unit: str
    until: str
    start: tuple[Any, ...]
    finish: Number
    mean: Number
    variance: Number
    sd: Number
    mean_if_finished: Number | None
    variance_if_finished: Number | None
    shortest: int | None
    mode: int | None
    quantiles: dict[str, int | None]
    omitted: dict[str, str]
    by: Chances | None = None
    table: Sequence[Chances] = ()
    bins: Sequence[Bin] = ()
    shortest_game: Sequence[Sequence[Move]] = ()
    generating_function: tuple[list[int], list[int]] | None = None


class Length(Distribution):
    """The distribution of a game's length. A game that never finishes has infinite length.

    >>> from markov_ladders import Board, Game, Rules
    >>> length = Game(Board(squares=2), Rules("classic", die=2)).length()
    >>> length.mean(), length.var(), length.pmf(3), length.median()
    (Fraction(2, 1), Fraction(2, 1), Fraction(1, 8), 1)
    >>> length.cdf([1, 2.5]).tolist()
    [0.5, 0.75]
    """

    def __init__(
        self,
        unit: str,
        until: str,
        start: tuple[Any, ...],
        subject: Subject | None,
        build: Callable[[], TimeDistribution],
        request: AccuracyRequest,
    ) -> None:
        super().__init__(build, request)
        self.unit, self.until, self.start, self.subject = unit, until, start, subject
        self._times  # noqa: B018  A question that cannot be answered is refused at once.

    def __repr__(self) -> str:
        return f"Length(unit={self.unit!r}, until={self.until!r}, start={self.start!r})"

    def summary(
        self,
        by: int | str | None = None,
        *,
        table: bool = False,
        bins: int = 0,
        shortest_game: bool = False,
        generating_function: bool = False,
    ) -> LengthSummary:
        """Every figure at once. The arguments add those that the flags of `turns` add."""
        time = None if by is None else whole(by, "the length to finish by", 0, limits.TURNS)
        times, omitted, budget = self._times, Omissions(), AT_A_GLANCE.budget
        route = self._shortest_game() if shortest_game else ()
        function = self.generating_function() if generating_function else None
        finishes = times.shortest is not None
        finished = (self.mean_if_finished(), self.var_if_finished()) if finishes else (None, None)
        at_by = None if time is None else Chances(time, self.pmf(time), self.cdf(time))
        rows = self.table(time) if table else ()
        shares = [fmpq(*(as_ratio(share) or 0).as_integer_ratio()) for share in QUANTILES]
        quantiles = omitted.unless_costly(
            "quantiles", lambda: [times.quantile(q, budget) for q in shares]
        )
        mode = omitted.unless_costly("mode", lambda: times.mode(budget))
        drawn = (
            omitted.unless_costly("histogram", lambda: self.histogram(bins))
            if bins and quantiles
            else ()
        )
        return LengthSummary(
            self.subject,
            self.unit,
            self.until,
            self.start,
            finish=self.finish(),
            mean=self.mean(),
            variance=self.var(),
            sd=self.std(),
            mean_if_finished=finished[0],
            variance_if_finished=finished[1],
            shortest=times.shortest,
            mode=mode,
            quantiles=dict(zip_longest(QUANTILES, quantiles or ())),
            omitted=dict(omitted),
            by=at_by,
            table=rows,
            bins=drawn or (),
            shortest_game=route,
            generating_function=function,
        )

    def _shortest_game(self) -> list[list[Move]]:
        if self.subject is None or self.start[1:]:
            raise InputError("the rolls of a shortest game are given for one player on a board.")
        return shortest_game(self.subject.game, self.start[0], self.unit)


def length(
    compiled: CompiledGame,
    squares: tuple[int, ...],
    unit: str | None = None,
    until: str = "first",
    request: AccuracyRequest | None = None,
) -> Length:
    unit = choice(unit or ("rounds" if squares[1:] else "turns"), "unit", UNITS)
    until, request = choice(until, "value of until", UNTIL), request or AccuracyRequest()
    build = partial(length_distribution, compiled, squares, unit, until, request)
    return Length(unit, until, squares, Subject(compiled, squares), build, request)


def shortest_game(compiled: CompiledGame, square: int, unit: str = "turns") -> list[list[Move]]:
    """The moves of each turn. Ties in turns go to the fewest rolls, and the other way round."""
    table = compiled.detailed
    chain, weight = table.turns, float(len(table))
    turns, rolls = chain.ticks, chain.tagged(ENDS_ROLL)
    lengths = rolls * weight + turns if unit == "rolls" else turns * weight + rolls
    edges = chain.shortest_walk(table.state(square), table.goal, lengths + 1 / weight)
    route: list[list[Move]] = [[]]
    for move in moves_along(table, edges):
        route[-1].append(move)
        route += [[]] * move.ends_turn
    return route[:-1]


def saved_by_declining(compiled: CompiledGame, start: int) -> tuple[Number, Number]:
    """The mean turns if every ladder is climbed, and how many of them declining saves."""
    games = CompiledGame(compiled.board, compiled.rules.replace(climb="always")), compiled
    request = AccuracyRequest()
    try:
        always, best = (
            length_distribution(game, [start], "turns", "first", request) for game in games
        )
    except InputError:  # With every ladder climbed, no choice of dice is sure to finish.
        return INFINITY, INFINITY
    if not (always.sure and best.sure):
        return INFINITY, INFINITY
    saved = evaluate_one(lambda precision: always.mean(precision) - best.mean(precision), request)
    return evaluate_one(always.mean, request), saved
