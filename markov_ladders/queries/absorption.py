"""Where a game ends."""

from collections.abc import Sequence

from ..basics.display import Displayed
from ..basics.numbers import Number
from ..chain.expected_visits import ExpectedVisits
from ..chain.precision.ladder import AccuracyRequest, evaluate
from ..model.moves import MoveTable
from .compiled import CompiledGame


class Absorption(dict[int, Number], Displayed):
    """The chance of ending on each square where a game can end. `never` is the rest."""

    never: Number


def absorption(
    compiled: CompiledGame, square: int, stops: Sequence[int], wanted: AccuracyRequest
) -> Absorption:
    table = MoveTable(compiled.played, compiled.rules, stops) if stops else compiled.moves
    *chances, never = evaluate(ExpectedVisits(table.turns, table.state(square)).absorption, wanted)
    found = Absorption(sorted(zip(table.ends, chances, strict=True)))
    found.never = never
    return found
