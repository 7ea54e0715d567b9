"""Games side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..basics.numbers import INFINITY, Number, bounds, evident_sign
from ..basics.progress import track
from ..solvers.precision import Demand, settle_one
from .length import Length, length
from .setting import Setting
from .summaries import LengthSummary, summarise_length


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
    saved = settle_one(lambda level: always._law.mean(level) - best._law.mean(level), Demand())
    return always.mean(), saved
