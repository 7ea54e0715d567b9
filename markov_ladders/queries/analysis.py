"""One screen about a game: its length, its ends, and who wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..basics import limits
from ..basics.display import Result
from ..basics.numbers import Number
from ..chain.precision.ladder import AccuracyRequest
from .absorption import Absorption, absorption
from .compiled import CompiledGame, Subject
from .length import LengthSummary, length
from .odds import Odds, OddsSummary
from .omissions import Omissions
from .squares import turns_until_end


@dataclass(frozen=True)
class Analysis(Result):
    """`until_end` is the mean turns until the piece finishes or is trapped."""

    subject: Subject
    turns: LengthSummary
    rolls: LengthSummary
    until_end: Number
    absorption: Absorption
    odds: dict[int, OddsSummary]  # by the number of players
    omitted: dict[str, str]


def analyze(
    compiled: CompiledGame,
    start: object,
    players: Sequence[int],
    request: AccuracyRequest,
    odds_seconds: float = limits.PATIENT_SECONDS,
) -> Analysis:
    """Fractions are not demanded of the odds beyond two players."""
    square = compiled.start(start)
    rolls, turns = (  # Turns come last, so that the odds can use their steps.
        length(compiled, (square,), unit, "first", request).summary() for unit in ("rolls", "turns")
    )
    omitted, odds = Omissions(), {}
    for count in players:
        own = replace(request, exact=None) if count > 2 and request.exact else request
        summary = partial(_odds, Subject(compiled, compiled.starts(count, start)))
        if own.exact or own.digits:
            odds[count] = summary(own)
        elif found := omitted.unless_costly(
            f"odds of {count}", partial(summary, replace(own, budget=odds_seconds))
        ):
            odds[count] = found
    until_end = (
        turns_until_end(compiled.moves, [square], request)[0]
        if compiled.board.may_trap
        else turns.mean
    )
    ends = absorption(compiled, square, (), request)
    return Analysis(
        Subject(compiled, (square,)), turns, rolls, until_end, ends, odds, dict(omitted)
    )


def _odds(subject: Subject, request: AccuracyRequest) -> OddsSummary:
    return Odds(subject, False, request).summary()
