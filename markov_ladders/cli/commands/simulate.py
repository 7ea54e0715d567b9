"""`markov-ladders simulate`."""

from typing import Annotated

from .. import streams
from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Output, Players, Seed, Starts, flag, option
from ..streams import Destination


@command("milton-bradley --games 100000 --seed 7 -o games.csv", "coin-9 --games 1 --log")
def simulate(
    game: GameOptions,
    board: BoardName = None,
    games: Annotated[str, option("--games", "N", "How many to play. Default: 10000.")] = "10000",
    seed: Seed = "0",
    players: Players = None,
    origin: Starts = None,
    log: Annotated[bool, flag("--log", "Write a row for each roll, not for each game.")] = False,
    output: Output = None,
) -> None:
    """Play seeded games, and write them as CSV."""
    destination = Destination(output, game.files(board))
    destination.format({"csv": ".csv"})
    loaded = game.load(board)
    played = loaded.simulate_csv(games, players=players, start=origin, seed=seed, log=log)
    streams.note(loaded.describe())
    destination.write(played)
