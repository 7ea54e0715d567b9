"""Seeded games. The model gives the simulator its choices, and says when a game is hopeless."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..basics import limits
from ..basics.progress import track
from ..basics.values import data_frame, whole
from ..chain.hitting_time import HittingTime
from ..chain.precision import costs
from ..chain.precision.ladder import afford
from ..chain.weighted import Array, Mask
from ..model.capture.pieces import Player
from ..simulation.batch import Batch, Hopeless, Log, Outcomes
from ..simulation.mover import Mover
from .compiled import Subject
from .hopeless import hopeless_test

BATCH = 100_000  # games played at once, or fewer if they are long


@dataclass(frozen=True, eq=False)
class Simulation:
    """One entry for each game, up to its first winner. With no winner, lengths are infinite."""

    winner: Array  # a seat, or 0
    rounds: Array
    turns: Array
    rolls: Array
    players: int = 1

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each game."""
        return data_frame({name: getattr(self, name) for name in Outcomes._fields})


def simulate(subject: Subject, games: int | str, seed: int | str) -> Simulation:
    parts = [part for part, _ in batches(subject, games, seed, is_logged=False, is_kept=True)]
    winner, rounds, turns, rolls = map(np.concatenate, zip(*parts, strict=True))
    return Simulation(winner, rounds, turns, rolls, len(subject.starts))


def batches(
    subject: Subject, games: int | str, seed: int | str, is_logged: bool, is_kept: bool = False
) -> Iterator[tuple[Outcomes, Log | None]]:
    """The same seed gives the same games, logged or not."""
    games = whole(games, "the number of games", 1, limits.GAMES)
    rng = np.random.default_rng(whole(seed, "a seed"))
    compiled, starts = subject
    players, seated = compiled.players(starts), compiled.seated(len(starts))
    steps = costs.as_size(max(map(_most_expected_steps, set(players)))) * len(starts)
    batch = int(min(BATCH, 5e6 // steps + 100))
    work = f"playing {games:,} games of about {steps:.3g} rolls"
    afford(work, costs.simulation(games, batch, steps, is_logged, is_kept))
    movers = {
        game: Mover(game.board, game.rules, game.choices.option if game.choices else None, rng)
        for game in set(seated)
    }
    is_hopeless = _hopeless(players)

    def play(first: int) -> tuple[Outcomes, Log | None]:
        own, count = [movers[game] for game in seated], min(batch, games - first)
        outcomes, log = Batch(own, starts, compiled.board.squares, count, is_hopeless).play(
            int(500 * steps), is_logged
        )
        return outcomes, log and log._replace(game=log.game + first + 1)

    return map(play, track(range(0, games, batch), "Playing"))


def _most_expected_steps(player: Player) -> int:
    table = player.table
    origins = [table.state(table.rules.start), player.state]
    return HittingTime(table.turns, origins, table.goal).solver.max_expected_steps


def _hopeless(players: tuple[Player, ...]) -> Hopeless | None:
    """The model's test, asked in the simulator's terms."""
    if (is_hopeless := hopeless_test(players)) is None:
        return None

    def translated(squares: Array, used: Array, misses: Array, is_out: Mask, mover: Array) -> Mask:
        states = [
            np.where(
                is_out[:, seat],
                table.goal + 1,
                table.new_turns(squares[:, seat], used[:, seat], misses[:, seat]),
            )
            for seat, (table, _) in enumerate(players)
        ]
        return is_hopeless(states, mover)

    return translated
