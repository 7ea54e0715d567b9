"""All that a screen or a record shows, worked out in advance, so that printing only prints."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from typing import TypeVar

from ..basics import limits
from ..basics.errors import LimitError
from ..basics.numbers import Number
from ..chain.precision.ladder import AccuracyRequest
from .absorption import Absorption, absorption
from .compiled import CompiledGame
from .length import Length, length
from .listing import AT_A_GLANCE, Bin, Chances, histogram, tabulate
from .odds import Odds, odds

Figure = TypeVar("Figure")
QUANTILES = ("0.25", "0.5", "0.75", "0.9", "0.99")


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
    distribution: Length, by: int | None = None, table: bool = False, bins: int = 0
) -> LengthSummary:
    """With `table`, the rows run up to `by`, or else to nearly the end of the game."""
    shortest, omissions = _finite(distribution.shortest()), Omissions()
    finished = (
        (distribution.mean_if_finished(), distribution.var_if_finished())
        if shortest
        else (None, None)
    )
    at_by = None if by is None else Chances(by, distribution.pmf(by), distribution.cdf(by))
    rows = tabulate(distribution, by) if table else ()
    glance = distribution._within(AT_A_GLANCE)
    quantiles = omissions.unless_costly("quantiles", lambda: [glance.ppf(q) for q in QUANTILES])
    mode = omissions.unless_costly("mode", glance.mode)
    drawn = None
    if bins and quantiles:
        drawn = omissions.unless_costly("histogram", lambda: histogram(glance, bins))
    return LengthSummary(
        unit=distribution.unit,
        until=distribution.until,
        start=distribution.start,
        finish=distribution.finish(),
        mean=distribution.mean(),
        variance=distribution.var(),
        sd=distribution.std(),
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


def summarise_odds(chances: Odds, orders: bool = False) -> OddsSummary:
    wanted = chances.orders if orders else None
    return OddsSummary(
        chances.start, chances.roll_off, chances.win, chances.nobody, chances.places, wanted
    )


def analyse(
    compiled: CompiledGame,
    start: int,
    wanted: AccuracyRequest,
    patience: float = limits.PATIENT_SECONDS,
) -> Analysis:
    """Fractions are not demanded of the odds beyond two players. `patience` is for each odds."""
    rolls, turns = (  # Turns come last, so that the odds can use their steps.
        summarise_length(length(compiled, (start,), unit, "first", wanted))
        for unit in ("rolls", "turns")
    )
    omissions, contests = Omissions(), {}
    for players in (2, 3, 4):
        accuracy = replace(wanted, exact=None) if players > 2 and wanted.exact else wanted
        summary = partial(_odds_summary, compiled, (start,) * players)
        if accuracy.exact or accuracy.digits:
            contests[players] = summary(accuracy)
            continue
        glance = partial(summary, replace(accuracy, budget=patience))
        if found := omissions.unless_costly(f"odds of {players}", glance):
            contests[players] = found
    ends = absorption(compiled, start, (), wanted)
    return Analysis(turns, rolls, ends, contests, omissions.reasons)


def _odds_summary(
    compiled: CompiledGame, starts: tuple[int, ...], wanted: AccuracyRequest
) -> OddsSummary:
    return summarise_odds(odds(compiled, starts, False, wanted))
