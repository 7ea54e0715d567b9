"""Games side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..basics.display import Plottable
from ..basics.numbers import INFINITY, Number, bounds, evident_sign
from ..basics.progress import track
from ..chain.precision.ladder import AccuracyRequest
from .compiled import Subject
from .length import LengthSummary, length


class Compared(NamedTuple):
    label: str
    subject: Subject
    length: LengthSummary
    best: bool  # no other row is proven to be shorter


@dataclass(frozen=True)
class Comparison(Plottable):
    """A row for each game, with its `label`, its `length` and whether it is the `best`."""

    rows: Sequence[Compared]
    about: Sequence[Subject]  # the games whose rules head the table

    @property
    def subject(self) -> Subject:
        return self.about[0]


def compare(
    games: Sequence[tuple[str, Subject]],
    about: Sequence[Subject],
    unit: str | None,
    until: str,
    request: AccuracyRequest,
) -> Comparison:
    lengths = [
        length(*subject, unit, until, request).summary() for _, subject in track(games, "Comparing")
    ]
    least = min((summary.mean for summary in lengths), key=lambda mean: bounds(mean)[1])

    def is_best(mean: Number) -> bool:
        return mean is not INFINITY and evident_sign(mean, least) <= 0

    rows = zip(games, lengths, strict=True)
    return Comparison(
        [Compared(*game, summary, is_best(summary.mean)) for game, summary in rows], about
    )
