"""The command that plays games."""

from typing import Annotated

from .. import streams
from ..application import command
from ..options import BoardName, GameOptions, Output, Players, Seed, Starts, flag, option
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
    compiled = game.compiled(board)
    from ...output.data.simulation_csv import to_csv
    from ...output.documents.blocks import plain
    from ...output.documents.games import banner
    from ...output.words import Words
    from ...simulation import batches

    starts = compiled.seats(players, origin)
    played = batches(compiled, starts, games, seed, log)
    streams.note(plain(banner(compiled, Words())[0].text))
    destination.write(to_csv(played, len(starts)))
