"""Where a game ends."""

from collections.abc import Sequence

from ..basics.display import Displayed
from ..basics.numbers import Number
from ..model.moves import MoveTable
from ..solvers.flows import Flows
from ..solvers.precision import Demand, settle
from .setting import Setting


class Absorption(dict[int, Number], Displayed):
    """The chance of ending on each square where a game can end. `never` is the rest."""

    never: Number


def absorption(setting: Setting, square: int, stops: Sequence[int], wanted: Demand) -> Absorption:
    table = MoveTable(setting.played, setting.rules, stops) if stops else setting.moves
    *chances, never = settle(Flows(table.turns, table.state(square)).absorption, wanted)
    found = Absorption(sorted(zip(table.ends, chances, strict=True)))
    found.never = never
    return found
