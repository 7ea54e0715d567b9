"""The move table: for each state and throw, what happens. Every chain is a view of it.

A state is all that matters before a roll: the square, whether the turn is to be missed, and under
a streak limit the extra rolls earned so far and where the turn began. With no limit a piece that
rolls again is in the same state as one whose turn begins there. Only the clock tells them apart.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..basics import limits
from ..basics.errors import LimitError
from ..chain.weighted import Array, Mask, WeightedChain
from ..spec.board import Board
from ..spec.dice import Throw
from ..spec.rules import Rules
from .landings import NOWHERE, Landings, landings

MISSING = -1  # the streak of a state whose turn is missed


class Move(NamedTuple):
    """One entry of the table, told in full."""

    square: int
    throw: Throw
    how: str  # walk, enter, wait, zero, miss, an overshoot rule, or a streak penalty
    path: tuple[int, ...]  # the landing, then the end of each jump; empty if it does not move
    rest: int
    next: int
    ends_turn: bool

    @property
    def target(self) -> int:
        return self.square + self.throw.total


class _Rows(NamedTuple):
    square: Array
    streak: Array
    origin: Array
    next: Array  # an end is minus one less than its index, until the states are counted
    ends_turn: Mask


class MoveTable:
    """States are in the order of their squares. The ends follow, the last square first."""

    def __init__(
        self, board: Board, rules: Rules, stops: Sequence[int] = (), given: Landings | None = None
    ) -> None:
        """`given` replaces the landings that the rules imply, for a game that is played wrongly."""
        self.board, self.rules, self.throws = board, rules, rules._throws
        self.ends = (board.squares, *sorted({*board.traps, *stops} - {board.squares}))
        self._stops = frozenset(stops)
        self._again = np.array([throw.again for throw in self.throws])
        self._check_size(board.squares + 1)
        self._landing, self._jumping, self._rest = given or landings(board, rules, stops)
        self.square, self.streak, self.origin, self.next, self.ends_turn = self._build()

    def __len__(self) -> int:
        return len(self.square)

    def _check_size(self, states: int) -> None:
        if states * len(self.throws) > limits.MOVES:
            raise LimitError(
                f"this game has {states:,} states or more, with {len(self.throws):,} throws from "
                f"each. The limit is {limits.MOVES:,} moves in all. Use fewer squares or faces."
            )

    def _build(self) -> _Rows:
        squares = np.arange(self.board.squares + 1, dtype=np.int32)
        missed = np.array(self.board.miss_turn, dtype=np.int32)
        arrival = squares.copy()
        arrival[missed] = len(squares) + np.arange(len(missed))
        arrival[list(self.ends)] = -1 - np.arange(len(self.ends))
        following = arrival[self._rest]
        np.copyto(following, self._rest, where=self._landing == NOWHERE)
        ends_turn = (following != self._rest) | ~self._again
        blocks = [_Rows(squares, np.zeros_like(squares), squares, following, ends_turn)]
        if len(missed):
            back = np.repeat(missed[:, None], len(self.throws), axis=1)
            blocks.append(_Rows(missed, np.full_like(missed, MISSING), missed, back, back >= 0))
        if self.rules.streak_limit:
            streaks = self._streaks(blocks[0], len(squares) + len(missed))
            blocks = [streaks[0], *blocks[1:], *streaks[1:]]
        return _in_order(blocks)

    def _streaks(self, plain: _Rows, states: int) -> list[_Rows]:
        """A block of states for each count of extra rolls. The last block bears the penalty."""
        rules, blocks = self.rules, []
        square, origin = plain.square, plain.origin
        for streak in range(rules.streak_limit):
            following, ends_turn = plain.next[square], plain.ends_turn[square]
            blocks.append(_Rows(square, np.full_like(square, streak), origin, following, ends_turn))
            if streak + 1 == rules.streak_limit:
                placed = {
                    "void": square,
                    "undo": origin,
                    "restart": np.full_like(square, rules.start),
                }
                if rules.streak_penalty in placed:
                    following[:, self._again] = placed[rules.streak_penalty][:, None]
                ends_turn[:] = True
                break
            rows, columns = np.nonzero(~ends_turn)
            began = origin[rows] if rules.streak_penalty == "undo" else 0
            keys = following[rows, columns].astype(np.int64) * len(plain.square) + began
            keys, index = np.unique(keys, return_inverse=True)
            following[rows, columns] = states + index
            states += len(keys)
            self._check_size(states)
            square, origin = (part.astype(np.int32) for part in np.divmod(keys, len(plain.square)))
        return blocks

    def state(self, square: int) -> int:
        """The state of a piece whose turn begins on a square."""
        return int(np.searchsorted(self.square, np.int32(square)))

    @property
    def goal(self) -> int:
        return len(self)

    @cached_property
    def squares(self) -> Array:
        """The square of each state, and then of each end."""
        return np.append(self.square, self.ends)

    @cached_property
    def begins_turn(self) -> Mask:
        return np.asarray(self.streak <= 0)

    @cached_property
    def turns(self) -> WeightedChain:
        """The chain whose clock counts turns."""
        weights = tuple(throw.weight for throw in self.throws)
        return WeightedChain(self.next, self.ends_turn, weights, len(self.ends))

    @cached_property
    def rolls(self) -> WeightedChain:
        """The chain whose clock counts rolls. If every turn is one roll, it is `turns` itself."""
        if self.ends_turn.all() and not self.board.miss_turn:
            return self.turns
        rolled = np.repeat((self.streak != MISSING)[:, None], len(self.throws), axis=1)
        return WeightedChain(self.next, rolled, self.turns.weights, len(self.ends))

    def chain(self, unit: str) -> WeightedChain:
        return self.rolls if unit == "rolls" else self.turns

    @cached_property
    def _penalised(self) -> Mask:
        """Which throws are cancelled by the streak limit."""
        rules = self.rules
        at_limit = (self.streak == rules.streak_limit - 1) & (self.streak >= 0)
        return np.asarray(at_limit[:, None] & self._again & (rules.streak_penalty != "none"))

    @cached_property
    def moved(self) -> Mask:
        """Which entries move the piece, as opposed to leaving it or placing it."""
        rolled = (self.streak != MISSING)[:, None] & ~self._penalised
        return np.asarray(rolled & (self._landing[self.square] != NOWHERE))

    @property
    def may_jump(self) -> Mask:
        """Which entries take a jump, if one starts where they land."""
        return np.asarray(self.moved & self._jumping[self.square])

    @cached_property
    def captures(self) -> Array:
        """The square on which each entry captures other pieces, or NOWHERE."""
        rest = self.squares[self.next]
        exposed = self.moved & (self.next < len(self)) & (rest != self.rules.start)
        return np.where(exposed & self.rules.capture, rest, NOWHERE)

    def jumps_taken(self) -> tuple[Array, Array]:
        """For each jump that an entry takes: the entry's flat index, and the jump's start."""
        hop = np.arange(self.board.squares + 1)
        jumps = {at: to for at, to in self.board.jumps.items() if at not in self._stops}
        hop[list(jumps)] = list(jumps.values())
        entries = np.flatnonzero(self.may_jump)
        at = self._landing[self.square].ravel()[entries]
        found: list[tuple[Array, Array]] = []
        while not found or (self.rules.chain_jumps and len(at)):
            taken = hop[at] != at
            found.append((entries[taken], at[taken]))
            entries, at = entries[taken], hop[at[taken]]
        return np.concatenate([pair[0] for pair in found]), np.concatenate([p[1] for p in found])

    def move(self, state: int, column: int) -> Move:
        """The entry for a state and the throw in this column."""
        square, following = int(self.square[state]), int(self.next[state, column])
        rest = int(self.squares[following])
        path = [int(self._landing[square, column])] if self.moved[state, column] else []
        while path and path[-1] != rest:
            path.append(self.board.jumps[path[-1]])
        how, ends_turn = self._how(state, column), bool(self.ends_turn[state, column])
        return Move(square, self.throws[column], how, tuple(path), rest, following, ends_turn)

    def row(self, state: int) -> list[Move]:
        return [self.move(state, column) for column in range(len(self.throws))]

    def _how(self, state: int, column: int) -> str:
        square, total, rules = int(self.square[state]), self.throws[column].total, self.rules
        if self.streak[state] == MISSING:
            return "miss"
        if self._penalised[state, column]:
            return rules.streak_penalty
        if square == 0 and rules.enter_on and total not in rules.enter_on:
            return "wait"
        if square == 0 and rules.enter_to and self.moved[state, column]:
            return "enter"
        if square + total > self.board.squares:
            return rules.overshoot
        return "walk" if total else "zero"

    def label(self, node: int) -> str:
        """12 is a square, 12m misses a turn, 12+2 has earned two rolls, 12+2@5 began on 5."""
        square = int(self.squares[node])
        streak = int(self.streak[node]) if node < len(self) else 0
        if streak <= 0:
            return f"{square}m" if streak == MISSING else str(square)
        began = f"@{self.origin[node]}" if self.rules.streak_penalty == "undo" else ""
        return f"{square}+{streak if streak > 1 else ''}{began}"


def _in_order(blocks: list[_Rows]) -> _Rows:
    """All the states, sorted by square so that the chain's matrix is a band."""
    rows = blocks[0]
    if blocks[1:]:
        rows = _Rows(*map(np.concatenate, zip(*blocks, strict=True)))
        order = np.argsort(rows.square, kind="stable")
        rank = np.argsort(order).astype(np.int32)
        rows = _Rows(*(part[order] for part in rows))
        np.copyto(rows.next, rank[np.maximum(rows.next, 0)], where=rows.next >= 0)
    ended = rows.next < 0
    rows.next[ended] = len(rows.square) - 1 - rows.next[ended]
    return rows
