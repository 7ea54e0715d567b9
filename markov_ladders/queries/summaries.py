"""All that a screen or a record shows, worked out in advance, so that printing only prints."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, zip_longest
from typing import NamedTuple, TypeVar

from ..basics import limits
from ..basics.errors import LimitError
from ..basics.numbers import INFINITY, Number, bounds, evident_sign
from ..basics.progress import track
from ..solvers.precision import Demand, Level, Real, settle
from .absorption import Absorption, absorption
from .length import Length, length
from .odds import Odds, odds
from .setting import Setting

Figure = TypeVar("Figure")
QUANTILES = ("0.25", "0.5", "0.75", "0.9", "0.99")
TABLE_ROWS = 2000
AT_A_GLANCE = Demand(exact=False, budget=limits.PATIENT_SECONDS)


class Bin(NamedTuple):
    low: int
    high: int
    chance: Number


class Chances(NamedTuple):
    n: int
    exactly: Number
    within: Number


@dataclass
class Omissions:
    """A figure that nobody asked for by name is left out, with the reason, if it is too costly."""

    reasons: dict[str, str] = field(default_factory=dict)

    def unless_costly(self, name: str, compute: Callable[[], Figure]) -> Figure | None:
        try:
            return compute()
        except LimitError as error:
            self.reasons[name] = str(error).removesuffix(" Ask about a smaller game.")
            return None


@dataclass(frozen=True)
class LengthSummary:
    unit: str
    until: str
    start: tuple[int, ...]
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


@dataclass(frozen=True)
class OddsSummary:
    start: tuple[int, ...]
    roll_off: bool
    win: tuple[Number, ...]
    nobody: Number
    places: tuple[tuple[Number, ...], ...]
    orders: dict[tuple[int, ...], Number] | None


@dataclass(frozen=True)
class Analysis:
    turns: LengthSummary
    rolls: LengthSummary
    absorption: Absorption
    odds: dict[int, OddsSummary]
    omitted: dict[str, str]


def _finite(time: float | None) -> int | None:
    return None if time is None or time == math.inf else int(time)


def summarise_length(
    law: Length, by: int | None = None, table: bool = False, bins: int = 0
) -> LengthSummary:
    """With `table`, the rows run up to `by`, or else to nearly the end of the game."""
    shortest, omissions = _finite(law.shortest()), Omissions()
    finished = (law.mean_if_finished(), law.var_if_finished()) if shortest else (None, None)
    at_by = None if by is None else Chances(by, law.pmf(by), law.cdf(by))
    rows = tabulate(law, by) if table else ()
    glance = law._within(AT_A_GLANCE)
    quantiles = omissions.unless_costly("quantiles", lambda: [glance.ppf(q) for q in QUANTILES])
    mode = omissions.unless_costly("mode", glance.mode)
    drawn = (
        omissions.unless_costly("histogram", lambda: histogram(glance, bins))
        if bins and quantiles
        else ()
    )
    return LengthSummary(
        unit=law.unit,
        until=law.until,
        start=law.start,
        finish=law.finish(),
        mean=law.mean(),
        variance=law.var(),
        sd=law.std(),
        mean_if_finished=finished[0],
        variance_if_finished=finished[1],
        shortest=shortest,
        mode=_finite(mode),
        quantiles=dict(zip_longest(QUANTILES, map(_finite, quantiles or ()))),
        omitted=omissions.reasons,
        by=at_by,
        table=rows,
        bins=drawn or (),
    )


def nearly_all(law: Length, share: str) -> int:
    """The time by which this share of the games that finish have done so, or 1 if none does."""
    if law.shortest() == math.inf:
        return 1
    finish, _ = bounds(law._within(AT_A_GLANCE).finish())
    return _finite(law.ppf(Fraction(finish) * Fraction(share) if finish > 0 else "1e-300")) or 1


def tabulate(law: Length, last: int | None) -> list[Chances]:
    """A row for every length up to `last`. If the game is very long, rows are evenly spaced."""
    if last is not None and last > limits.TABLE_ROWS:
        raise LimitError(
            f"a table up to --by is past the limit of {limits.TABLE_ROWS:,} rows. Lower --by."
        )
    end = nearly_all(law, "0.999") if last is None else last
    stride = _round_stride(end, TABLE_ROWS) if last is None else 1
    return [Chances(*row) for row in law._table(range(stride, end + stride, stride))]


def _round_stride(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20... that covers the span in at most so many strides.

    >>> _round_stride(128, most=16)
    10
    """
    power: int = 10 ** (len(str(max(span // most, 1))) - 1)
    return next(step * power for step in (1, 2, 5, 10, 20) if step * power * most >= span)


def histogram(law: Length, most: int, share: str = "0.99") -> list[Bin]:
    """Bins of a round width, over all but the unlikeliest lengths."""
    if law.shortest() == math.inf:
        return []
    end, first = nearly_all(law, share), nearly_all(law, "0.0001")
    first = first if first > 100 else int(law.shortest())
    stride = _round_stride(end - first + 1, most)
    edges = range((first - 1) // stride * stride, end + stride, stride)

    def compute(level: Level) -> list[Real]:
        if stride == 1:
            return [law._law.pmf(edge, level) for edge in edges[1:]]
        return [high - low for low, high in pairwise(law._law.cdf(edge, level) for edge in edges)]

    chances = settle(
        compute, replace(law._demand, budget=min(law._demand.budget, limits.PATIENT_SECONDS))
    )
    return [
        Bin(low + 1, high, it) for (low, high), it in zip(pairwise(edges), chances, strict=True)
    ]


def summarise_odds(chances: Odds, orders: bool = False) -> OddsSummary:
    wanted = chances.orders if orders else None
    return OddsSummary(
        chances.start, chances.roll_off, chances.win, chances.nobody, chances.places, wanted
    )


def analyse(setting: Setting, start: int, wanted: Demand) -> Analysis:
    """Fractions are not demanded of the odds beyond two players."""
    rolls, turns = (  # Turns come last, so that the odds can use their steps.
        summarise_length(length(setting, (start,), unit, "first", wanted))
        for unit in ("rolls", "turns")
    )
    omissions, contests = Omissions(), {}
    for players in (2, 3, 4):
        demand = replace(wanted, exact=None) if players > 2 and wanted.exact else wanted
        if demand.exact or demand.digits:
            contests[players] = summarise_odds(odds(setting, (start,) * players, False, demand))
        elif found := omissions.unless_costly(
            f"odds of {players}", partial(_odds_at_a_glance, setting, (start,) * players, demand)
        ):
            contests[players] = found
    return Analysis(
        turns, rolls, absorption(setting, start, (), wanted), contests, omissions.reasons
    )


def _odds_at_a_glance(setting: Setting, starts: tuple[int, ...], wanted: Demand) -> OddsSummary:
    return summarise_odds(
        odds(setting, starts, False, replace(wanted, budget=limits.PATIENT_SECONDS))
    )


class Compared(NamedTuple):
    label: str
    setting: Setting
    summary: LengthSummary
    best: bool  # no other row is proven to be shorter


def compare(
    games: Sequence[tuple[str, Setting]], ask: Callable[[Setting], Length]
) -> list[Compared]:
    summaries = [summarise_length(ask(setting)) for _, setting in track(games, "Comparing")]
    least = min((summary.mean for summary in summaries), key=lambda mean: bounds(mean)[1])
    return [
        Compared(label, setting, it, it.mean is not INFINITY and evident_sign(it.mean, least) <= 0)
        for (label, setting), it in zip(games, summaries, strict=True)
    ]


def saving(setting: Setting, start: int) -> tuple[Number, Number]:
    """The mean turns if every ladder is climbed, and how many of them declining saves."""
    games = Setting(setting.board, setting.rules.replace(climb="always")), setting
    always, best = (length(it, (start,), "turns", "first", Demand()) for it in games)
    if not (always._law.sure and best._law.sure):
        return always.mean(), INFINITY
    return always.mean(), settle(lambda it: [always._law.mean(it) - best._law.mean(it)], Demand())[
        0
    ]
