"""Games played move by move, many at a time.

This file states the rules a second time, and takes none of them from the model builder, so that
each checks the other. The model only says which ladders to climb, and when to give a game up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .basics import limits
from .basics.errors import LimitError
from .basics.progress import track
from .basics.values import whole
from .chain.hitting_time import HittingTime
from .chain.precision.ladder import afford, size
from .chain.weighted import Array, Mask
from .queries.compiled import CompiledGame
from .spec.board import Board
from .spec.dice import dice_of
from .spec.rules import Rules

BATCH = 100_000  # games played at once, or fewer if they are long


@dataclass(frozen=True, eq=False)
class Simulation:
    """One entry for each game, up to its first winner. With no winner, lengths are infinite."""

    winner: Array  # a seat, or 0
    rounds: Array
    turns: Array
    rolls: Array
    players: int = 1


class Log(NamedTuple):
    """One entry for each roll, game by game."""

    game: Array
    player: Array
    turn: Array
    faces: Array
    before: Array
    after: Array


def simulate(compiled: CompiledGame, starts: Sequence[int], games: int, seed: int) -> Simulation:
    parts = [part for part, _ in batches(compiled, starts, games, seed, log=False, kept=True)]
    winner, rounds, turns, rolls = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("winner", "rounds", "turns", "rolls")
    )
    return Simulation(winner, rounds, turns, rolls, len(starts))


def batches(
    compiled: CompiledGame,
    starts: Sequence[int],
    games: int | str,
    seed: int | str,
    log: bool,
    kept: bool = False,
) -> Iterator[tuple[Simulation, Log | None]]:
    """The same seed gives the same games, logged or not."""
    games = whole(games, "the number of games", 1, limits.GAMES)
    rng = np.random.default_rng(whole(seed, "a seed"))
    stuck, steps = _outlook(compiled, starts)
    batch = int(min(BATCH, 5e6 // steps + 100))
    seconds = steps * (games * (2e-6 if log else 1e-7) + (games // batch + 1) * 1e-3)
    memory = 64 * games * kept + 200 * min(batch, games) * steps * log
    afford(f"playing {games:,} games of about {steps:.3g} rolls", seconds, memory)

    def play(first: int) -> tuple[Simulation, Log | None]:
        count = min(batch, games - first)
        playing = _Batch(compiled.played, compiled.rules, starts, stuck, count, rng, log)
        return playing.play(int(500 * steps), first)

    return map(play, track(range(0, games, batch), "Playing"))


def _outlook(compiled: CompiledGame, starts: Sequence[int]) -> tuple[Mask, float]:
    """The squares on which a piece is lost for good, and about how many rolls a game takes."""
    table, rules = compiled.moves, compiled.rules
    can_reach_goal = table.turns.reaching([table.goal])
    stuck = ~can_reach_goal[np.searchsorted(table.square, np.arange(compiled.board.squares + 1))]
    if rules.capture and starts[1:] and not stuck[rules.start]:
        stuck[:] = False  # A capture may set it free.
    stuck[list(compiled.board.traps)] = True
    stuck[-1] = False
    origins = [table.state(square) for square in (rules.start, *starts)]
    return stuck, size(HittingTime(table.turns, origins, table.goal).solver.steps) * len(starts)


class _Batch:
    """The games still in play are the rows of every array."""

    def __init__(
        self,
        board: Board,
        rules: Rules,
        starts: Sequence[int],
        stuck: Mask,
        games: int,
        rng: np.random.Generator,
        log: bool,
    ) -> None:
        self.board, self.rules, self.stuck, self.rng = board, rules, stuck, rng
        self.seats = len(starts)
        self.jump = np.arange(board.squares + 1)
        self.jump[list(board.jumps)] = list(board.jumps.values())
        self.trap, self.miss = np.zeros((2, board.squares + 1), dtype=bool)
        self.trap[list(board.traps)], self.miss[list(board.miss_turn)] = True, True
        self.game = np.arange(games)
        self.squares = np.tile(starts, (games, 1))
        self.missing = np.zeros_like(self.squares, dtype=bool)
        self.turn, self.rolls, self.streak, self.origin = np.zeros((4, games), dtype=np.int64)
        self.result = Simulation(np.zeros(games, dtype=int), *np.full((3, games), np.inf))
        self.log: list[Log] | None = [] if log else None

    def play(self, most_steps: int, first_game: int) -> tuple[Simulation, Log | None]:
        for _ in range(most_steps):
            self._step()
            if not len(self.game):
                break
        else:
            raise LimitError(
                f"a game was still going after {most_steps:,} rolls: with capture, pieces can keep "
                "each other from ever finishing here. Use `odds`, which says how often."
            )
        if self.log is None:
            return self.result, None
        log = Log(*map(np.concatenate, zip(*self.log, strict=True)))
        order = np.argsort(log.game, kind="stable")
        log = Log(*(column[order] for column in log))
        return self.result, log._replace(game=log.game + first_game + 1)

    def _step(self) -> None:
        """One roll in every game, or one turn passed."""
        rules, rows, seat = self.rules, np.arange(len(self.game)), self.turn % self.seats
        before = self.squares[rows, seat]
        rolling = ~self.missing[rows, seat] & ~self.trap[before]
        faces = self._throw(len(rows))
        total = faces.sum(axis=1)
        if rules.roll_again == "doubles":
            again = (faces == faces[:, :1]).all(axis=1)
        else:
            again = np.isin(total, rules.roll_again, kind="sort")
        self.origin = np.where(self.streak == 0, before, self.origin)
        self.streak += again
        at_limit = again & (self.streak == rules.streak_limit)
        cancelled = rolling & at_limit & (rules.streak_penalty != "none")

        after, moved = self._move(before, total)
        moved &= rolling & ~cancelled
        after = np.where(moved, after, before)
        if rules.streak_penalty in ("undo", "restart"):
            back = self.origin if rules.streak_penalty == "undo" else rules.start
            after = np.where(cancelled, back, after)
        if rules.capture:
            exposed = moved & (after != rules.start) & ~self.trap[after]
            caught = exposed[:, None] & (self.squares == after[:, None])
            self.squares[caught], self.missing[caught] = rules.start, False
        self.squares[rows, seat] = after
        self.missing[rows, seat] = sits_out = moved & self.miss[after]
        self.rolls += rolling
        if self.log is not None:
            columns = self.game, seat + 1, self.turn + 1, faces, before, after
            self.log.append(Log(*(column[rolling] for column in columns)))

        won = after == self.board.squares
        passes = ~(rolling & again) | at_limit | sits_out | self.trap[after] | won
        self.turn += passes
        self.streak[passes] = 0
        self._retire(won, seat, won | (passes & self.stuck[self.squares].all(axis=1)))

    def _throw(self, count: int) -> Array:
        """The faces that show, a column for each die."""
        die = self.rules.die
        if fair := dice_of(die):
            return self.rng.integers(1, fair[1] + 1, size=(count, fair[0]))
        if isinstance(die, tuple):
            return self.rng.choice(die, size=(count, 1))
        assert not isinstance(die, int | str)
        whole_weight = sum(die.values())
        chances = [float(weight / whole_weight) for weight in die.values()]
        return self.rng.choice(list(die), size=(count, 1), p=chances)

    def _move(self, square: Array, total: Array) -> tuple[Array, Mask]:
        """Where each piece would come to rest, and whether it moves at all."""
        rules, last = self.rules, self.board.squares
        target, moves = square + total, total > 0
        outside = square == 0
        if rules.enter_on:
            enters = np.isin(total, rules.enter_on) & (moves | bool(rules.enter_to))
            moves = np.where(outside, enters, moves)
        if rules.enter_to:
            target = np.where(outside, rules.enter_to, target)
        over = target > last
        if rules.overshoot == "stay":
            moves &= ~over
        while (target > last).any():
            back = {"bounce": abs(2 * last - target), "wrap": target - last}
            target = np.where(target > last, back.get(rules.overshoot, last), target)
        jumps = ~over if rules.overshoot == "bounce" and not rules.jump_after_bounce else moves
        target = np.where(jumps, self.jump[target], target)
        while rules.chain_jumps and (onward := jumps & (self.jump[target] != target)).any():
            target = np.where(onward, self.jump[target], target)
        return target, moves

    def _retire(self, won: Mask, seat: Array, over: Mask) -> None:
        if not over.any():
            return
        games, result = self.game[won], self.result
        result.winner[games], result.rolls[games] = seat[won] + 1, self.rolls[won]
        result.turns[games], result.rounds[games] = self.turn[won], -(-self.turn[won] // self.seats)
        going = np.flatnonzero(~over)
        for name in ("game", "squares", "missing", "turn", "rolls", "streak", "origin"):
            setattr(self, name, getattr(self, name)[going])
