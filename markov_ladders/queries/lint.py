"""What is legal on a board, but probably not meant."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..basics.errors import LimitError, listing
from ..spec.rules import PRESETS
from .compiled import CompiledGame


def warnings(compiled: CompiledGame) -> list[str]:
    try:
        of_play = list(_play_warnings(compiled))
    except (LimitError, MemoryError):
        of_play = ["The game is too large to search for squares that cannot be reached or left."]
    return [*_board_warnings(compiled), *of_play, *_rule_warnings(compiled)]


def _some(things: Iterable[object]) -> str:
    listed = list(things)
    return listing(listed if len(listed) <= 10 else [*listed[:8], f"{len(listed) - 8:,} more"])


def _board_warnings(compiled: CompiledGame) -> Iterator[str]:
    board, jumps = compiled.board, compiled.board.jumps
    if chained := [f"{at} -> {to} -> {jumps[to]}" for at, to in jumps.items() if to in jumps]:
        effect = "takes both" if compiled.rules.chain_jumps else "takes only the first"
        yield f"Chained jumps: {_some(chained)}. Under these rules a piece {effect}."
    for key, squares in (("traps", board.traps), ("miss_turn", board.miss_turn)):
        if passed := [square for square in squares if square in jumps]:
            yield f"A jump starts on {_some(passed)}, in {key}. A piece that takes it is spared."
    if idle := sorted({*board.traps, board.squares} & set(board.miss_turn)):
        yield f"The game is over on {_some(idle)}, so no turn is missed there."


def _play_warnings(compiled: CompiledGame) -> Iterator[str]:
    table, board = compiled.moves, compiled.board
    chain = table.turns
    reached = chain.reachable([table.state(compiled.rules.start)])
    edges, starts = table.jumps_taken()
    touched = np.append(table.squares[reached], starts[reached[edges // len(table.throws)]])
    unused = np.ones(board.squares, dtype=bool)
    unused[touched[touched < board.squares]] = unused[: max(compiled.rules.start, 1)] = False
    if unused.any():
        yield f"Squares that cannot be reached: {_some(np.flatnonzero(unused).tolist())}."
    if not reached[table.goal]:
        yield f"The last square, {board.squares}, cannot be reached, so the game is never won."
    if traps := table.squares[table.goal + 1 :][reached[table.goal + 1 :]].tolist():
        yield f"The game may never be finished: a piece can end in a trap, on {_some(traps)}."
    leaving = chain.reaching(np.arange(chain.ends) + len(table))
    if stuck := np.unique(table.squares[reached & ~leaving]).tolist():
        yield f"The game may never end: there is no way out from {_some(stuck)}."


def _rule_warnings(compiled: CompiledGame) -> Iterator[str]:
    rules = compiled.rules
    totals = {throw.total for throw in rules._throws}
    if absent := [total for total in rules.enter_on if total not in totals]:
        yield f"The die cannot make {_some(absent)}, in enter_on."
    if rules.roll_again not in ("doubles", PRESETS[rules.preset]["roll_again"]) and (
        absent := [total for total in rules.roll_again if total not in totals]
    ):
        yield (
            f"The die cannot throw {_some(absent)}, in roll_again. "
            "That rule lists throws of the die, not squares."
        )
    if rules.streak_limit and not any(throw.again for throw in rules._throws):
        yield "No throw earns another roll, so streak_limit has no effect."
