"""Faults that show only when a board and its rules are put together."""

from collections.abc import Mapping

from ..basics.errors import Fault, InputError, listing
from ..basics.values import whole
from .board import Board, circles
from .rules import Rules


def misfits(board: Board, rules: Rules) -> list[Fault]:
    """Why these rules cannot be played on this board, if they cannot."""
    faults = circle_faults(board.jumps) if rules.chain_jumps else []
    try:
        starting_square(board, rules.start)
    except InputError as error:
        faults.append(Fault(error.faults[0].message, "start"))
    if rules.enter_to > board.squares:
        message = f"enter_to = {rules.enter_to} is off the board. Use 0 to {board.squares}."
        faults.append(Fault(message, "enter_to"))
    if rules.climb == "best" and (rules.streak_limit or board.miss_turn):
        cause = "streak_limit" if rules.streak_limit else "miss_turn"
        message = (
            f'climb = "best" cannot go with {cause}: whether to climb could then depend on more '
            f'than the square. Use climb = "always", or leave out {cause}.'
        )
        faults.append(Fault(message, "climb"))
    return faults


def circle_faults(jumps: Mapping[int, int]) -> list[Fault]:
    """A fault for each circle of jumps."""
    return [
        Fault(
            f"the jumps on {listing(circle if len(circle) < 9 else [*circle[:7], 'more'])} lead "
            "to each other for ever, in a circle. Remove one, or set chain_jumps = false.",
            (circle[0], jumps[circle[0]]),
        )
        for circle in circles(jumps)
    ]


def starting_square(board: Board, value: object) -> int:
    """A square on which a piece may begin."""
    square = whole(value, "a starting square")
    if square >= board.squares:
        where = "the last square" if square == board.squares else "off the board"
        raise InputError(
            f"a piece cannot start on {square}, which is {where}. Use 0 to {board.squares - 1}."
        )
    if square in board.traps:
        raise InputError(f"a piece cannot start on {square}, which is a trap. Use another square.")
    return square
