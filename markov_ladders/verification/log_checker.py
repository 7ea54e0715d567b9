"""Follows a log roll by roll through the move table, and objects to the first that breaks it."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..basics.errors import quote
from ..model.moves import MISSING, Move, MoveTable
from ..readers.results.evidence import Roll
from ..readers.results.seats import same_player


class _Position(NamedTuple):
    """A log of totals may not show doubles, so several positions can be open at once."""

    pieces: tuple[int, ...]  # each seat's state, or the end that it has reached
    mover: int
    again: bool = False


def told(move: Move) -> str:
    """What the rules make of a throw."""
    lead = f"a {move.throw.total} from {move.square}"
    if not move.path:
        reasons = {"stay": "is too high, and ", "wait": "does not enter the board, and "}
        reason = reasons.get(move.how, "" if move.how == "zero" else "ends a streak, and ")
        return f"{lead} {reason}must leave the piece on {move.rest}"
    verbs = {"bounce": "bounces to", "wrap": "wraps round to", "enter": "enters on"}
    verb = verbs.get(move.how, "lands on")
    jumps = [f"{'climb' if top > foot else 'slide'} to {top}" for foot, top in pairwise(move.path)]
    return f"{lead} {verb} {move.path[0]} and must {', then '.join(jumps) or 'stay there'}"


class LogChecker:
    def __init__(
        self, table: MoveTable, seats: int, counts_turns: bool, names: Sequence[str] = ()
    ) -> None:
        self._table, self._seats, self._counts_turns = table, seats, counts_turns and seats == 1
        self._home, self._states = table.state(table.rules.start), len(table)
        self._squares = table.squares.tolist()
        self._missing = {state for state, it in enumerate(table.streak.tolist()) if it == MISSING}
        self._can_reach_goal = table.turns.reaching([table.goal])
        self._row = cache(table.row)
        self._players = {same_player(name): seat for seat, name in enumerate(names)}
        self._last: Roll | None = None
        self.lengths: Counter[float] = Counter()  # in rolls, of the games that were won
        self.games = 0
        self._begin()

    def _begin(self) -> None:
        self._open = {_Position((self._home,) * self._seats, 0)}
        self._rolls, self.over = 0, False
        self.games += 1

    def objection(self, roll: Roll) -> str | None:
        """What is wrong with the next line of the log, if anything."""
        last, self._last = self._last, roll
        if last is not None and (roll.game != last.game if roll.game is not None else self.over):
            if not self.ended:
                where = "" if last.after is None else f" on {last.after}"
                return f"game {last.game} stops{where} unfinished, and a new game begins"
            self._begin()
            last = None
        if self._all_out(next(iter(self._open))):
            return "the game is over, but there is another roll"
        outcomes = [self._follow(position, roll, last) for position in self._open]
        self._open = {it for found in outcomes if not isinstance(found, str) for it in found}
        if not self._open:
            return min(str(found) for found in outcomes)
        self._rolls += 1
        position = min(self._open)
        won = self._states in position.pieces
        if won and not self.over:
            self.lengths[self._rolls] += 1
        self.over = won or self._all_out(position)
        seat = self._players.get(same_player(roll.winner or ""))
        if seat is not None and seat < self._seats and position.pieces[seat] != self._states:
            square = self._squares[position.pieces[seat]]
            return f"{quote(roll.winner)} is then said to win, but that piece is on {square}"
        return None

    @property
    def ended(self) -> bool:
        """Whether the game is over, or may be given up because no piece can finish."""
        return self.over or any(
            not self._can_reach_goal[list(it.pieces)].any() for it in self._open
        )

    def _all_out(self, position: _Position) -> bool:
        return min(position.pieces) >= self._states

    def _follow(self, position: _Position, roll: Roll, last: Roll | None) -> list[_Position] | str:
        if roll.player is not None:
            seat = self._players.setdefault(same_player(roll.player), len(self._players))
            if seat != position.mover:
                why = "has earned another roll" if position.again else "is next"
                return f"player {quote(roll.player)} rolls, but seat {position.mover + 1} {why}"
        numbered = self._counts_turns and roll.turn is not None
        if last and numbered and (roll.turn == last.turn) != position.again:
            rule = "earns another roll in the same turn" if position.again else "ends the turn"
            turns = f"from turn {last.turn} to {roll.turn}"
            return f"the {last.total} before this {rule}, but the log goes {turns}"
        state = position.pieces[position.mover]
        if roll.before not in (None, self._squares[state]):
            return f"the piece is on {self._squares[state]}, but the log has it on {roll.before}"
        moves = [move for move in self._row(state) if self._is_throw(move, roll)]
        if not moves:
            return f"the die cannot make a {roll.total}"
        legal = [
            self._after(position, state, move) for move in moves if roll.after in (None, move.rest)
        ]
        return legal or f"{told(moves[0])}, but the log has {roll.after}"

    def _is_throw(self, move: Move, roll: Roll) -> bool:
        shown = roll.doubles is not None and self._table.rules.roll_again == "doubles"
        return move.throw.total == roll.total and (not shown or move.throw.again == roll.doubles)

    def _after(self, position: _Position, state: int, move: Move) -> _Position:
        pieces, mover = list(position.pieces), position.mover
        if self._table.rules.capture:
            site = self._table.captures[state, self._table.throws.index(move.throw)]
            pieces = [self._home if self._squares[piece] == site else piece for piece in pieces]
        pieces[mover] = move.next
        passing = move.ends_turn
        while passing and min(pieces) < self._states:
            mover = (mover + 1) % self._seats
            passing = pieces[mover] >= self._states or pieces[mover] in self._missing
            if pieces[mover] in self._missing:
                pieces[mover] = self._row(pieces[mover])[0].next
        return _Position(tuple(pieces), mover, not move.ends_turn)
