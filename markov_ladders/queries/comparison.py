"""Games side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from ..basics.display import Plottable
from ..basics.errors import InputError, quote
from ..basics.numbers import INFINITY, Number, bounds
from ..basics.progress import track
from ..basics.values import as_ratio
from ..chain.precision.ladder import AccuracyRequest
from .compiled import Subject
from .length import LengthSummary, length
from .odds import Odds
from .omissions import Omissions

ODDS_SECONDS = 10.0  # for each game; past this its odds are left out


class Compared(NamedTuple):
    label: str
    subject: Subject
    length: LengthSummary
    win: tuple[Number, ...] | None  # by seat, for two players if the length is that of one
    best: bool  # no other row is proven to be nearer the target, or with none, shorter


@dataclass(frozen=True)
class Comparison(Plottable):
    """A row for each game, with its `label`, `length`, each seat's chance to `win`, and `best`."""

    rows: Sequence[Compared]
    about: Sequence[Subject]  # the games whose rules head the table
    target: Fraction | None
    omitted: dict[str, str]

    @property
    def subject(self) -> Subject:
        return self.about[0]


def compare(
    games: Sequence[tuple[str, Subject]],
    about: Sequence[Subject],
    unit: str | None,
    until: str,
    mean: object,
    request: AccuracyRequest,
) -> Comparison:
    target = None if mean is None else as_ratio(mean)
    if mean is not None and (target is None or target <= 0):
        raise InputError(f"{quote(mean)} cannot be a mean length. Use a number above 0.")
    omitted, rows = Omissions(), []
    for label, subject in track(games, "Comparing"):
        summary = length(*subject, unit, until, request).summary()
        rows.append(Compared(label, subject, summary, _win(subject, request, omitted), False))
    distances = [_distance(row.length.mean, target or Fraction(0)) for row in rows]
    least = min(most for _, most in distances)
    marked = [
        row._replace(best=row.length.mean is not INFINITY and nearest <= least)
        for row, (nearest, _) in zip(rows, distances, strict=True)
    ]
    return Comparison(marked, about, target, dict(omitted))


def _win(
    subject: Subject, request: AccuracyRequest, omitted: Omissions
) -> tuple[Number, ...] | None:
    """The odds are an aside, so they are never worth fractions."""
    game, starts = subject
    if len(starts) == 1:
        starts = game.starts(2, None if starts == game.starts(1) else starts)
    aside = replace(request, exact=False, budget=ODDS_SECONDS)
    return omitted.unless_costly("odds", lambda: Odds(Subject(game, starts), False, aside).win)


def _distance(mean: Number, target: Fraction) -> tuple[Fraction | float, Fraction | float]:
    """The least and the most that the true mean can be from the target."""
    low, high = bounds(mean)
    return max(low - target, target - high, 0), max(high - target, target - low)
