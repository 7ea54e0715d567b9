"""Transition matrices in fractions, with a step of a turn, a roll, or a part of a roll."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from ..basics import limits
from ..basics.errors import LimitError
from ..basics.progress import task
from ..chain.linear.gth import Tick
from .moves import MISSING, MoveTable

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
    """A state or end of the move table, or a stage on the way to one."""

    state: int
    again: bool = False
    target: int = 0  # for a bounce: the square past the last, and where it comes back to
    landing: int = 0


def by_turn(table: MoveTable, square: int) -> Transitions:
    """T = (I - S)^-1 E: every run of extra rolls is summed, however long."""
    again = sum(throw.again for throw in table.throws)
    longest = min(table.rules.streak_limit or len(table), len(table))
    _check_size(len(table) * min(len(table), len(table.throws) * (1 + again * longest)))
    tick = Tick(table.turns, fmpq)

    def row(node: _Node) -> tuple[dict[_Node, fmpq], fmpq]:
        return {_Node(to): p for to, p in tick.after({node.state: fmpq(1)}).items()}, fmpq(1)

    return _explore(table, square, row)


def by_roll(table: MoveTable, square: int) -> Transitions:
    """A missed turn has no roll, so it has no state here, but it still counts as a turn."""
    _check_size(10 * table.next.size)

    def row(node: _Node) -> tuple[dict[_Node, fmpq], fmpq]:
        targets, turns = [], fmpq(0)
        for move in table.row(node.state):
            missing = move.next < len(table) and table.streak[move.next] == MISSING
            targets.append(_Node(table.state(move.rest) if missing else move.next))
            turns += _chance(table, move.throw.weight) * (move.ends_turn + int(missing))
        return _gather(table, targets), turns

    return _explore(table, square, row)


def expanded(table: MoveTable, square: int) -> Transitions:
    """With a state for rolling again (12+), and one for bouncing back (103>97)."""
    _check_size(20 * table.next.size)

    def row(node: _Node) -> tuple[dict[_Node, fmpq], fmpq]:
        if node.target:
            return {_Node(node.state, node.again): fmpq(1)}, fmpq(0)
        targets = [
            _Node(move.next, not move.ends_turn, move.target, move.path[0])
            if move.how == "bounce"
            else _Node(move.next, not move.ends_turn)
            for move in table.row(node.state)
        ]
        return _gather(table, targets), fmpq(int(not node.again))

    return _explore(table, square, row)


def _check_size(entries: int) -> None:
    if entries > limits.MATRIX_ENTRIES:
        raise LimitError(
            f"this matrix takes as much work as {entries:,} entries; the limit is "
            f"{limits.MATRIX_ENTRIES:,}. Use --step roll, which is sparser, or a smaller board."
        )


def _chance(table: MoveTable, weight: int) -> fmpq:
    return fmpq(weight, table.turns.denominator)


def _gather(table: MoveTable, targets: list[_Node]) -> dict[_Node, fmpq]:
    weights: dict[_Node, int] = {}
    for target, throw in zip(targets, table.throws, strict=True):
        weights[target] = weights.get(target, 0) + throw.weight
    return {target: _chance(table, weight) for target, weight in weights.items()}


def _explore(
    table: MoveTable, square: int, row: Callable[[_Node], tuple[dict[_Node, fmpq], fmpq]]
) -> Transitions:
    """The nodes that can be reached from a square: ascending, then bounces, then ends."""
    found: dict[_Node, tuple[dict[_Node, fmpq], fmpq]] = {}
    waiting = [_Node(table.state(square))]
    with task("Building the matrix") as report:
        while waiting:
            node = waiting.pop()
            if node not in found:
                found[node] = ({node: fmpq(1)}, fmpq(0)) if _absorbs(table, node) else row(node)
                waiting += [target for target in found[node][0] if target not in found]
                report(min(len(found) / len(table), 1))

    def rank(node: _Node) -> tuple[Any, ...]:
        return _absorbs(table, node), node.target, table.squares[node.state], node

    nodes = sorted(found, key=rank)
    index = {node: number for number, node in enumerate(nodes)}
    states = [
        State(_label(table, it), int(table.squares[it.state]), found[it][1], _absorbs(table, it))
        for it in nodes
    ]
    rows = [dict(sorted((index[to], p) for to, p in found[node][0].items())) for node in nodes]
    return Transitions(states, rows)


def _absorbs(table: MoveTable, node: _Node) -> bool:
    return node.state >= len(table) and not node.target


def _label(table: MoveTable, node: _Node) -> str:
    label = table.label(node.state)
    if node.again and "+" not in label:
        label += "+"
    if not node.target:
        return label
    return f"{node.target}>{node.landing}{label.lstrip('0123456789') if node.again else ''}"
