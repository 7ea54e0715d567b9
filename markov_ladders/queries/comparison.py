"""Games side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..basics.numbers import INFINITY, Number, bounds, evident_sign
from ..basics.progress import track
from ..chain.precision.ladder import AccuracyRequest, evaluate_one
from .compiled import CompiledGame
from .length import Length, length
from .summaries import LengthSummary, summarise_length


class Compared(NamedTuple):
    label: str
    compiled: CompiledGame
    summary: LengthSummary
    best: bool  # no other row is proven to be shorter


def compare(
    games: Sequence[tuple[str, CompiledGame]], ask: Callable[[CompiledGame], Length]
) -> list[Compared]:
    summaries = [summarise_length(ask(compiled)) for _, compiled in track(games, "Comparing")]
    least = min((summary.mean for summary in summaries), key=lambda mean: bounds(mean)[1])
    return [
        Compared(label, compiled, it, it.mean is not INFINITY and evident_sign(it.mean, least) <= 0)
        for (label, compiled), it in zip(games, summaries, strict=True)
    ]


def saving(compiled: CompiledGame, start: int) -> tuple[Number, Number]:
    """The mean turns if every ladder is climbed, and how many of them declining saves."""
    games = CompiledGame(compiled.board, compiled.rules.replace(climb="always")), compiled
    always, best = (length(it, (start,), "turns", "first", AccuracyRequest()) for it in games)
    if not (always._distribution.sure and best._distribution.sure):
        return always.mean(), INFINITY
    saved = evaluate_one(
        lambda precision: always._distribution.mean(precision) - best._distribution.mean(precision),
        AccuracyRequest(),
    )
    return always.mean(), saved
