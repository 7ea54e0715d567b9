"""Which ladders to decline, by policy iteration. A declined ladder is one taken off the board.

A policy is best when, valued by its own means, no single choice could be changed for the better.
Each such comparison is proven: by fractions, or on a large board by bounds that do not overlap.
"""

from contextlib import suppress
from functools import partial

import numpy as np
from flint import fmpq
from scipy.sparse import csgraph, csr_array

from ..basics import limits
from ..basics.errors import InputError, LimitError
from ..chain.hitting_time import HittingTime
from ..chain.precision.ladder import Precision, Real, at_least, decide, run
from ..chain.weighted import Array, Mask
from ..model.moves import MoveTable
from ..spec.board import Board
from ..spec.rules import Rules


def ladders_to_decline(board: Board, rules: Rules) -> frozenset[int]:
    """The feet of the ladders that cost turns. On a tie the ladder is climbed."""
    safe, declined = _sure_policy(board, rules)
    if not safe[rules.start]:
        raise InputError(
            'climb = "best" looks for the fewest expected turns, but here every choice of ladders '
            'may leave the game unfinished, so every mean is infinite. Use climb = "always".'
        )
    squares = np.flatnonzero(safe[:-1])
    while True:
        table = MoveTable(board.with_jumps(remove=declined), rules)
        hitting = HittingTime(table.turns, squares, table.goal)
        improve = partial(_improved, board, table, hitting, squares)
        better = None
        with suppress(LimitError):
            better = run(improve, Precision(0, limits.EASY_SECONDS / 4))
        if better is None:
            better = decide(improve, limits.MOST_SECONDS)
        if better == declined:
            return declined
        declined = better


def _improved(
    board: Board, table: MoveTable, hitting: HittingTime, squares: Array, precision: Precision
) -> frozenset[int] | None:
    """The best choice at each foot, if all later choices follow the table."""
    index = dict(zip(squares.tolist(), hitting.starts, strict=True))

    def mean(square: int) -> Real:
        return fmpq(0) if square == board.squares else hitting.moment(index[square], 1, precision)

    declined = set()
    for foot, top in board.ladders.items():
        while table.rules.chain_jumps and top in table.board.jumps:
            top = table.board.jumps[top]
        if foot not in index:
            continue
        climb = (top in index or top == board.squares) and at_least(mean(foot), mean(top))
        if climb is None:
            return None
        if not climb:
            declined.add(foot)
    return frozenset(declined)


def _sure_policy(board: Board, rules: Rules) -> tuple[Mask, frozenset[int]]:
    """The squares from which some policy surely finishes, and one policy that does from them all.

    A piece is resting on a square, or arriving there. A rest is unsafe if any throw is, and
    anything is unsafe that cannot reach the end through safe places. A shortest way out is sure.
    """
    size = board.squares + 1
    bare = MoveTable(board.with_jumps(remove=list(board.jumps)), rules)
    thrown = bare.squares[bare.next] + size * bare.may_jump
    arrivals = [(size + at, at) for at in range(size) if at not in board.snakes]
    arrivals += [(size + at, to + size * rules.chain_jumps) for at, to in board.jumps.items()]
    tails = np.append(np.repeat(np.arange(size), thrown.shape[1]), [at for at, _ in arrivals])
    heads = np.append(thrown, [to for _, to in arrivals])
    safe = np.ones(2 * size, dtype=bool)
    safe[list(board.traps)] = False
    while True:
        safe[: size - 1] &= safe[thrown[:-1]].all(axis=1)
        usable = safe[tails] & safe[heads]
        graph = csr_array((np.ones(usable.sum()), (heads[usable], tails[usable])), (2 * size,) * 2)
        found, toward = csgraph.breadth_first_order(graph, board.squares)
        if len(found) == safe.sum():
            return safe[:size], frozenset(at for at in board.ladders if toward[size + at] == at)
        safe = np.isin(np.arange(2 * size), found)
