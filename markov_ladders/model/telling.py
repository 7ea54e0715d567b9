"""The moves from a state, each told in full. The table must have a stage for every event."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from ..spec.dice import Throw
from ..spec.effects import Effect
from .graph import BOUNCE, ENDS_TURN, RESTS
from .moves import MoveTable

MOST_DRAWS = 2  # in one move; a further draw is told as a state of its own


class Event(NamedTuple):
    what: Effect | str  # as in `Branch`
    square: int  # where it leaves the piece
    bounces: bool


class Move(NamedTuple):
    """One way for a roll to go. It is cut short at a stage that it meets twice, or after two draws.

    `how` is walk, back, enter, wait, zero, miss, stage, an overshoot rule or a streak penalty.
    """

    square: int
    throw: Throw | None
    how: str
    landing: int | None  # None if the throw does not move the piece
    events: tuple[Event, ...]
    chance: Fraction
    next: int
    rest: int
    ends_turn: bool
    is_cut_short: bool = False

    @property
    def target(self) -> int:
        """Where the throw would lead on a board without end."""
        return self.square + (self.throw.total if self.throw else 0)

    @property
    def path(self) -> tuple[int, ...]:
        """The landing, and then each square that the piece is moved to."""
        squares = [] if self.landing is None else [self.landing]
        for event in self.events:
            squares += [event.square] * (event.square != (squares or [self.square])[-1])
        return tuple(squares)


def moves_from(table: MoveTable, state: int) -> list[Move]:
    """Every way for the next roll to go."""
    return [
        move
        for edge in _edges(table, state)
        for move in _completed(table, _begun(table, edge), seen=(state,), draws=0)
    ]


def moves_along(table: MoveTable, edges: Iterable[int]) -> list[Move]:
    """The moves of a walk."""
    moves: list[Move] = []
    for edge in edges:
        is_mid_roll = bool(moves) and _is_stage(table, moves[-1].next)
        moves.append(_extended(table, moves.pop(), edge) if is_mid_roll else _begun(table, edge))
    return moves


def _edges(table: MoveTable, state: int) -> range:
    return range(table.turns.offsets[state], table.turns.offsets[state + 1])


def _is_stage(table: MoveTable, state: int) -> bool:
    return state < len(table) and bool(table.states.stage[state])


def _begun(table: MoveTable, edge: int) -> Move:
    chain, cause = table.turns, table.causes[table.edges.cause[edge]]
    state, target = int(chain.source[edge]), int(chain.target[edge])
    throw, square = cause if isinstance(cause, Throw) else None, int(table.squares[state])
    has_moved = chain.tags[edge] & RESTS or _is_stage(table, target)
    landing = int(table.squares[target]) if throw and has_moved else None
    how = _how(table, state, throw, landing) if throw else "miss" if cause == "miss" else "stage"
    move = Move(square, throw, how, landing, (), Fraction(1), state, square, False)
    return _extended(table, move, edge)


def _extended(table: MoveTable, move: Move, edge: int) -> Move:
    chain, cause = table.turns, table.causes[table.edges.cause[edge]]
    source, target, tags = int(chain.source[edge]), int(chain.target[edge]), chain.tags[edge]
    is_dull = cause in ("end", Effect("nothing")) and chain.degree[source] == 1
    rest, events = int(table.squares[target]), move.events
    if isinstance(cause, Effect | str) and _is_stage(table, source) and not is_dull:
        events += (Event(cause, rest, bool(tags & BOUNCE)),)
    chance = move.chance * Fraction(int(chain.weight[edge]), int(chain.totals[source]))
    ends_turn = bool(tags & ENDS_TURN)
    return move._replace(
        events=events,
        chance=chance,
        next=target,
        rest=rest,
        ends_turn=ends_turn,
        is_cut_short=_is_stage(table, target),
    )


def _completed(table: MoveTable, move: Move, seen: tuple[int, ...], draws: int) -> Iterator[Move]:
    stage = move.next
    goes_on = _is_stage(table, stage) and stage not in seen
    draws += bool(goes_on and table.turns.degree[stage] > 1)
    if not goes_on or draws > MOST_DRAWS:
        yield move
    else:
        for edge in _edges(table, stage):
            yield from _completed(table, _extended(table, move, edge), (*seen, stage), draws)


def _how(table: MoveTable, state: int, throw: Throw, landing: int | None) -> str:
    square, total, rules = int(table.squares[state]), throw.total, table.rules
    is_last = throw.again and table.states.streak[state] == rules.streak_limit - 1
    if is_last and rules.streak_penalty != "none":
        return rules.streak_penalty if isinstance(rules.streak_penalty, str) else "placed"
    if square == 0 and rules.enter_on and total not in rules.enter_on:
        return "wait"
    if square == 0 and rules.enter_to and landing is not None:
        return "enter"
    if square + total > table.board.squares:
        return rules.overshoot if isinstance(rules.overshoot, str) else "sent"
    return "zero" if landing is None else "walk" if total > 0 else "back"
