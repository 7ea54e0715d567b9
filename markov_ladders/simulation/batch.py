"""Many games at once: whose turn it is, capture, and who wins."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..basics.errors import LimitError, command
from ..chain.weighted import Array, Mask
from .mover import NO_FACE, Mover, Pieces

# From the squares, shields used, turns to miss and pieces out (by game and seat), and who is next.
Hopeless: TypeAlias = Callable[[Array, Array, Array, Mask, Array], Mask]


class Outcomes(NamedTuple):
    """One entry for each game, up to its first winner. With no winner, lengths are infinite."""

    winner: Array  # a seat, or 0
    rounds: Array
    turns: Array
    rolls: Array


class Log(NamedTuple):
    """One entry for each roll, game by game."""

    game: Array
    player: Array
    turn: Array
    faces: Array
    before: Array
    after: Array


class Batch:
    """The games still in play are the rows of every array. Seats with like rules share a mover."""

    _BY_GAME = ("game", "turn", "rolls", "streak", "origin")
    _BY_SEAT = ("squares", "shields_used", "misses", "is_out")

    def __init__(
        self,
        movers: Sequence[Mover],
        starts: Sequence[int],
        last: int,
        games: int,
        is_hopeless: Hopeless | None,
    ) -> None:
        self._movers, self._seats, self._last, self._is_hopeless = (
            movers,
            len(starts),
            last,
            is_hopeless,
        )
        self._homes = np.array([mover.rules.start for mover in movers])
        self.game, self.squares = np.arange(games), np.tile(starts, (games, 1))
        self.turn, self.rolls, self.streak, self.origin = np.zeros((4, games), dtype=np.int64)
        self.origin += starts[0]
        self.shields_used, self.misses = np.zeros((2, games, len(starts)), dtype=np.int8)
        self.is_out = np.zeros_like(self.squares, dtype=bool)
        self._outcomes = Outcomes(np.zeros(games, dtype=int), *np.full((3, games), np.inf))

    def play(self, most_steps: int, is_logged: bool) -> tuple[Outcomes, Log | None]:
        rolls = []
        for _ in range(most_steps):
            entries, rolling = self._step()
            if is_logged:
                rolls.append([column[rolling] for column in entries])
            if not len(self.game):
                return self._outcomes, _by_game(rolls) if is_logged else None
        raise LimitError(
            f"a game was still going after {most_steps:,} rolls: with capture, pieces can keep "
            f"each other from ever finishing here. Use {command('odds')}, which says how often."
        )

    def _step(self) -> tuple[Log, Mask]:
        """One roll in every game, or one turn passed."""
        seat = self.turn % self._seats
        own = np.arange(len(seat)) * self._seats + seat
        before, used, misses, is_out = (getattr(self, name).take(own) for name in self._BY_SEAT)
        rolling = (misses == 0) & ~is_out
        misses -= misses > 0
        unset = np.zeros((2, len(seat)), dtype=bool)
        pieces = Pieces(before.copy(), used, self.streak, self.origin, misses, is_out, *unset)
        faces = self._roll(pieces, seat, rolling)
        if self._movers[0].rules.capture:
            striking = np.where(pieces.has_moved & ~is_out, pieces.square, -1)
            caught = (
                (self.squares == striking[:, None]) & (self.squares != self._homes) & ~self.is_out
            )
            self.squares, self.misses[caught] = np.where(caught, self._homes, self.squares), 0
        for name, values in zip(self._BY_SEAT, (pieces.square, used, misses, is_out), strict=True):
            getattr(self, name).put(own, values)
        self.rolls += rolling
        entries = Log(self.game, seat + 1, self.turn + 1, faces, before, pieces.square)
        won = pieces.square == self._last
        self._pass_on(won | is_out | ~pieces.again, won, seat)
        return entries, rolling

    def _roll(self, pieces: Pieces, seat: Array, rolling: Mask) -> Array:
        distinct = list(dict.fromkeys(self._movers))
        if len(distinct) == 1:
            return distinct[0].roll(pieces, rolling)
        parts = []
        for mover in distinct:
            rows = np.flatnonzero(np.array([own is mover for own in self._movers])[seat])
            some = Pieces(*(values[rows] for values in vars(pieces).values()))
            parts.append((rows, mover.roll(some, rolling[rows])))
            for values, changed in zip(vars(pieces).values(), vars(some).values(), strict=True):
                values[rows] = changed
        faces = np.full((len(seat), max(own.shape[1] for _, own in parts)), NO_FACE)
        for rows, own in parts:
            faces[rows, : own.shape[1]] = own
        return faces

    def _pass_on(self, passes: Mask, won: Mask, seat: Array) -> None:
        self.turn += passes
        self.streak *= ~passes
        following = self.turn % self._seats
        own = np.arange(len(seat)) * self._seats + following
        np.copyto(self.origin, self.squares.take(own), where=passes)
        over = won
        if self._is_hopeless is not None:
            squares, used, misses, is_out = (getattr(self, name) for name in self._BY_SEAT)
            over = won | (passes & self._is_hopeless(squares, used, misses, is_out, following))
        if not over.any():
            return
        games, outcomes = self.game[won], self._outcomes
        outcomes.winner[games], outcomes.rolls[games] = seat[won] + 1, self.rolls[won]
        outcomes.turns[games], outcomes.rounds[games] = (
            self.turn[won],
            -(-self.turn[won] // self._seats),
        )
        going = np.flatnonzero(~over)
        for name in self._BY_GAME + self._BY_SEAT:
            setattr(self, name, getattr(self, name)[going])


def _by_game(rolls: list[list[Array]]) -> Log:
    columns = list(map(np.concatenate, zip(*rolls, strict=True)))
    order = np.argsort(columns[0], kind="stable")
    return Log(*(column[order] for column in columns))
