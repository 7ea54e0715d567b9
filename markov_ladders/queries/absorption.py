"""Where a game ends."""

from collections.abc import Sequence
from typing import Any

from ..basics.display import Result
from ..basics.numbers import Number
from ..chain.expected_visits import ExpectedVisits
from ..chain.precision.ladder import AccuracyRequest, evaluate
from .compiled import CompiledGame, Subject


class Absorption(dict[Any, Number], Result):
    """The chance of ending on each square, or in each absorbing state. `never` is the rest."""

    subject: Subject | None = None
    never: Number


def absorption(
    compiled: CompiledGame, square: int, stops: Sequence[int], request: AccuracyRequest
) -> Absorption:
    table = compiled.table(stops=stops) if stops else compiled.moves
    *chances, never = evaluate(ExpectedVisits(table.turns, table.state(square)).absorption, request)
    found = Absorption(sorted(zip(table.ends, chances, strict=True)))
    found.subject, found.never = Subject(compiled, (square,)), never
    return found
