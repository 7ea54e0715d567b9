"""Where a throw takes a piece, from the square alone: entry, overshoot, then jumps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..chain.weighted import Array, Mask
from ..spec.board import Board
from ..spec.rules import Rules

NOWHERE = -1  # the landing of a piece that does not move


def bounce(target: Array, last: int) -> Array:
    """Where a piece stops when it walks to the last square and back.

    >>> bounce(np.array([103, 205]), last=100).tolist()
    [97, 5]
    """
    return np.asarray(last - abs(last - target % (2 * last)))


class Landings(NamedTuple):
    """By square and throw."""

    landing: Array  # before any jump
    jumping: Mask  # whether a jump that starts there is taken
    rest: Array  # after all jumps; the piece's own square if it does not move


def landings(board: Board, rules: Rules, stops: Sequence[int]) -> Landings:
    last = board.squares
    totals = np.array([throw.total for throw in rules._throws], dtype=np.int32)
    squares = np.arange(last + 1, dtype=np.int32)
    landing = squares[:, None] + totals
    jumping = np.ones(landing.shape, dtype=bool)

    near = slice(max(last + 1 - int(totals.max()), 0), None)
    target = landing[near]
    over = target > last
    instead = {
        "bounce": bounce(target, last),
        "stay": NOWHERE,
        "win": last,
        "wrap": (target - 1) % last + 1,
    }
    landing[near] = np.where(over, instead[rules.overshoot], target)
    if rules.overshoot == "bounce" and not rules.jump_after_bounce:
        jumping[near] = ~over
    landing[:, totals == 0] = NOWHERE

    entering = np.isin(totals, rules.enter_on) if rules.enter_on else totals > 0
    if rules.enter_to:
        landing[0], jumping[0] = rules.enter_to, True
    landing[0, ~entering] = NOWHERE

    rest = _destinations(board, rules.chain_jumps, stops)[landing]
    rest[~jumping] = landing[~jumping]
    rows, columns = np.divmod(np.flatnonzero(landing == NOWHERE), len(totals))
    rest[rows, columns], jumping[rows, columns] = rows, False
    return Landings(landing, jumping, rest)


def _destinations(board: Board, chained: bool, stops: Sequence[int]) -> Array:
    """Where a piece that lands on each square comes to rest."""
    destination = np.arange(board.squares + 1, dtype=np.int32)
    for jumps in (board.ladders, board.snakes):
        destination[np.fromiter(jumps, np.int32)] = np.fromiter(jumps.values(), np.int32)
    destination[list(stops)] = stops
    while chained and (destination != (further := destination[destination])).any():
        destination = further
    return destination
