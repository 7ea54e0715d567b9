"""Transition matrices in fractions, with a step of a turn, a roll, or a part of a roll."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq

from ..basics import limits
from ..basics.errors import LimitError, option
from ..basics.progress import task
from ..chain.linear.gth import sparse_rows
from ..chain.ticks import ScalarTick
from ..chain.weighted import Mask
from .graph import EARNS
from .moves import MoveTable
from .telling import Move, moves_from

Row: TypeAlias = dict[int, fmpq]


class State(NamedTuple):
    label: str
    square: int
    turns: fmpq  # how many turns a step from here counts for, on average
    absorbing: bool = False


class Transitions(NamedTuple):
    states: list[State]
    rows: list[Row]


class _Node(NamedTuple):
    """A state or end of the move table, or a bounce on the way to one."""

    state: int
    again: bool = False
    target: int = 0  # for a bounce: the square past the last, and where it comes back to
    landing: int = 0


_Step: TypeAlias = Callable[[_Node], tuple[dict[_Node, fmpq], fmpq]]  # to a row, and its turns


def by_turn(table: MoveTable, square: int) -> Transitions:
    """Every run of extra rolls is summed, however long."""
    chain = table.turns
    earning = int(chain.by_state(chain.tagged(EARNS), np.int64).max())
    longest = min(table.rules.streak_limit or len(table), len(table))
    _check_size(len(table) * min(len(table), len(table.throws) * (1 + earning * longest)))
    return _explore(table, square, _until(table, chain.ticks))


def by_roll(table: MoveTable, square: int) -> Transitions:
    """A missed turn has no roll, so it has no state here, but it still counts as a turn."""
    _check_size(10 * len(table.turns.target))
    will_roll = np.append((table.states.stage == 0) & (table.states.misses == 0), table.ends)
    return _explore(table, square, _until(table, will_roll[table.turns.target] != 0))


def _until(table: MoveTable, edges: Mask) -> _Step:
    """A step that lasts until one of these edges is taken."""
    tick = ScalarTick(table.turns.ticking_on(edges), fmpq)
    ending = sparse_rows(table.turns, table.turns.ticks, fmpq)

    def step(node: _Node) -> tuple[dict[_Node, fmpq], fmpq]:
        visits = tick.visits({node.state: fmpq(1)})
        turns = sum(
            (count * sum(ending[state].values()) for state, count in visits.items()), fmpq(0)
        )
        return {_Node(state): chance for state, chance in tick.ending(visits).items()}, turns

    return step


def expanded(table: MoveTable, square: int) -> Transitions:
    """With a state for rolling again (12+), and one for bouncing back (103>97)."""
    _check_size(20 * len(table.turns.target))

    def step(node: _Node) -> tuple[dict[_Node, fmpq], fmpq]:
        if node.target:
            return {_Node(node.state, node.again): fmpq(1)}, fmpq(0)
        row: dict[_Node, fmpq] = {}
        for move in moves_from(table, node.state):
            bounce = (move.target, move.landing or 0) if _is_plain_bounce(table, node, move) else ()
            target = _Node(move.next, not move.ends_turn, *bounce)
            row[target] = row.get(target, 0) + fmpq(*move.chance.as_integer_ratio())
        return row, fmpq(int(not node.again))

    return _explore(table, square, step)


def _is_plain_bounce(table: MoveTable, node: _Node, move: Move) -> bool:
    """Whether the move is a bounce that nothing follows but sure jumps."""
    if move.how != "bounce" or move.throw is None:
        return False
    is_sure = move.chance * int(table.turns.totals[node.state]) == move.throw.weight
    return is_sure and all(event.what in ("snake", "ladder") for event in move.events)


def _check_size(entries: int) -> None:
    if entries > limits.MATRIX_ENTRIES:
        raise LimitError(
            f"this matrix takes as much work as {entries:,} entries; the limit is "
            f"{limits.MATRIX_ENTRIES:,}. Use {option('step', 'roll')}, which is sparser, or a "
            "smaller board."
        )


def _explore(table: MoveTable, square: int, step: _Step) -> Transitions:
    """The nodes that can be reached from a square: ascending, then bounces, then ends."""
    found: dict[_Node, tuple[dict[_Node, fmpq], fmpq]] = {}
    waiting = [_Node(table.state(square))]
    with task("Building the matrix") as report:
        while waiting:
            node = waiting.pop()
            if node not in found:
                found[node] = ({node: fmpq(1)}, fmpq(0)) if _absorbs(table, node) else step(node)
                waiting += [target for target in found[node][0] if target not in found]
                report(min(len(found) / len(table), 1))

    def rank(node: _Node) -> tuple[Any, ...]:
        return _absorbs(table, node), node.target, table.squares[node.state], node

    nodes = sorted(found, key=rank)
    index = {node: number for number, node in enumerate(nodes)}
    states = [
        State(
            _label(table, node),
            int(table.squares[node.state]),
            found[node][1],
            _absorbs(table, node),
        )
        for node in nodes
    ]
    rows = [dict(sorted((index[to], p) for to, p in found[node][0].items())) for node in nodes]
    return Transitions(states, rows)


def _absorbs(table: MoveTable, node: _Node) -> bool:
    return node.state >= len(table) and not node.target


def _label(table: MoveTable, node: _Node) -> str:
    label = table.label(node.state)
    if node.again and "+" not in label and not table.states.stage[node.state]:
        label += "+"
    if not node.target:
        return label
    marks = label.lstrip("0123456789")
    return f"{node.target}>{node.landing}{marks if node.again or 's' in marks else ''}"
