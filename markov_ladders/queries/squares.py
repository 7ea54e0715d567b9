"""The game as seen from each square."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq

from ..basics import limits
from ..basics.display import BySquare
from ..basics.errors import LimitError
from ..basics.numbers import INFINITY, Number
from ..basics.values import whole
from ..chain.distribution.stepping import FloatSteps, FloatTick, position
from ..chain.expected_visits import ExpectedVisits
from ..chain.hitting_time import HittingTime
from ..chain.precision.ladder import MACHINE_BITS, AccuracyRequest, Precision, Real, evaluate
from ..chain.weighted import Array
from ..model.moves import MoveTable
from .compiled import CompiledGame


@dataclass(frozen=True)
class Square:
    """One square's figures. `mean` and `finish` are for a piece that is placed on it."""

    mean: Number  # turns left
    finish: Number
    visits: Number  # turns begun here, missed ones included
    here: Number | None = None  # the chance of being here after the turns asked about


def squares(
    compiled: CompiledGame, start: int, after: int | None, wanted: AccuracyRequest
) -> dict[int, Square]:
    if compiled.board.squares >= limits.TABLE_ROWS:
        raise LimitError(
            f"a table of {compiled.board.squares:,} squares is past the limit of "
            f"{limits.TABLE_ROWS:,} rows. Ask about one square, with `turns --from`."
        )
    table = compiled.moves
    columns = [*expected_turns(table, wanted), visits(table, start, wanted)]
    if after is not None:
        turns = whole(after, "the turns", 0, limits.TURNS)
        columns.append(position_distribution(table, start, turns, wanted))
    return BySquare(enumerate(map(Square, *columns)))


def expected_turns(table: MoveTable, wanted: AccuracyRequest) -> tuple[list[Number], list[Number]]:
    """From each square, the mean turns left and the chance of finishing."""
    last = table.board.squares
    open_squares = np.setdiff1d(np.arange(last), table.ends)
    hitting = HittingTime(table.turns, np.searchsorted(table.square, open_squares), table.goal)
    index = dict(zip(open_squares.tolist(), hitting.starts, strict=True))

    def mean(square: int, precision: Precision) -> Real:
        sure = square in index and hitting.sure[index[square]]
        return hitting.moment(index[square], 1, precision) if sure else INFINITY

    def finish(square: int, precision: Precision) -> Real:
        return hitting.moment(index[square], 0, precision) if square in index else fmpq(0)

    return (
        evaluate(
            lambda precision: [*(mean(it, _each(precision)) for it in range(last)), fmpq(0)], wanted
        ),
        evaluate(
            lambda precision: [*(finish(it, _each(precision)) for it in range(last)), fmpq(1)],
            wanted,
        ),
    )


def _each(precision: Precision) -> Precision:
    """Putting every square's fraction in lowest terms costs several times the solve."""
    return precision.shared(4) if precision.exact else precision


def visits(table: MoveTable, start: int, wanted: AccuracyRequest) -> list[Number]:
    """The turns that a game can expect to begin on each square."""
    flows = ExpectedVisits(table.turns, table.state(start))
    beginning = table.ends_turn & (table.next < len(table))

    def compute(precision: Precision) -> list[Real]:
        found = flows.into(beginning, table.squares, table.board.squares + 1, _each(precision))
        if found[start] is not INFINITY:
            found[start] += 1
        return found

    return evaluate(compute, wanted)


def position_history(table: MoveTable, start: int, turns: int) -> Array:
    """`whereabouts` at each turn from 0, in floats that are good to 10 decimal places."""
    return _by_square(table, FloatTick(table.turns, Precision(MACHINE_BITS)), start, turns)


def next_turns(table: MoveTable) -> Array:
    """For each square, `whereabouts` one turn after being placed there, in such floats."""
    tick = FloatTick(table.turns, Precision(MACHINE_BITS))
    return np.array([_by_square(table, tick, at, 1)[1] for at in range(table.board.squares + 1)])


def _by_square(table: MoveTable, tick: FloatTick, start: int, turns: int) -> Array:
    steps, frames = FloatSteps(table.turns, table.state(start), tick), []
    for turn in range(turns + 1):
        steps.reach(turn)
        frames.append(np.bincount(table.squares, np.append(steps.here, steps.ended).astype(float)))
    return np.array(frames)


def position_distribution(
    table: MoveTable, start: int, turns: int, wanted: AccuracyRequest
) -> list[Number]:
    """The chance of being on each square after so many turns."""
    chain, first = table.turns, table.state(start)
    reached = chain.reachable([first])
    states = np.flatnonzero(reached[: len(table)])
    nodes = np.append(states, len(table) + np.arange(chain.ends))

    def compute(precision: Precision) -> list[Real]:
        found = [fmpq(0)] * (table.board.squares + 1)
        chances = position(
            chain.within(states), int(np.searchsorted(states, first)), turns, precision
        )
        for node, chance in zip(nodes, chances[:-1], strict=True):
            if reached[node]:
                found[table.squares[node]] += chance
        return found

    return evaluate(compute, wanted)
