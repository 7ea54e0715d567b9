"""A board and rules that fit, with the model that all the queries on them share."""

from collections.abc import Iterable
from functools import cached_property

from ..basics import limits
from ..basics.errors import InputError, quote, refuse
from ..basics.values import items, whole
from ..chain.precision.ladder import AccuracyRequest
from ..model.moves import MoveTable
from ..spec.board import Board
from ..spec.fit import misfits, starting_square
from ..spec.rules import Rules
from .climbing import ladders_to_decline


class CompiledGame:
    def __init__(self, board: Board, rules: Rules) -> None:
        refuse(misfits(board, rules))
        self.board, self.rules = board, rules

    @cached_property
    def played(self) -> Board:
        """The board without the ladders that the rules decline."""
        if self.rules.climb == "always":
            return self.board
        return self.board.with_jumps(remove=ladders_to_decline(self.board, self.rules))

    @cached_property
    def moves(self) -> MoveTable:
        return MoveTable(self.played, self.rules)

    @cached_property
    def declined(self) -> tuple[int, ...]:
        """The feet of the ladders not taken, where a piece can arrive."""
        feet = [foot for foot in self.board.ladders if foot not in self.played.ladders]
        if not feet:
            return ()
        table = self.moves
        reached = table.turns.reachable([table.state(self.rules.start)])[: len(table)]
        arrivals = set(table.squares[table.next[reached[:, None] & table.moved]].tolist())
        return tuple(foot for foot in feet if foot in arrivals)

    def start(self, square: object = None) -> int:
        """One piece's first square."""
        return self.seats(1, square)[0]

    def seats(self, players: object, start: object, usual: int = 1) -> tuple[int, ...]:
        """Each seat's first square, from a number of players and one square or one for each."""
        given = [self.rules.start] if start is None else items(start)
        if players is None:
            players = len(given) if len(given) > 1 else usual
        count = whole(players, "the number of players", 1, limits.PLAYERS)
        if len(given) not in (1, count):
            raise InputError(
                f"there are {len(given)} starting squares, and the number of players is {count}. "
                "Give one square for all, or one for each."
            )
        squares = tuple(starting_square(self.board, square) for square in given)
        return squares * (count // len(squares))

    def stops(self, given: Iterable[int] | str) -> list[int]:
        squares = sorted({whole(square, "a square to stop at") for square in items(given)})
        if squares and squares[-1] > self.board.squares:
            raise InputError(
                f"a piece cannot stop at {quote(squares[-1])}, which is off the board. "
                f"Use 0 to {self.board.squares}."
            )
        return squares


def accuracy(exact: bool | None, digits: int | str | None) -> AccuracyRequest:
    """The precision that a user asked for."""
    if digits is not None:
        digits = whole(digits, "the number of digits", 1, limits.DIGITS)
    return AccuracyRequest(None if exact is None else bool(exact), digits)
