"""The command that plays games."""

from typing import Annotated

from . import streams
from .application import command
from .options import BoardName, GameOptions, Output, Players, Seed, Starts, flag, option
from .streams import Destination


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
    setting = game.setting(board)
    from ..output.document import plain
    from ..output.games import banner
    from ..output.played import to_csv
    from ..output.words import Words
    from ..simulation import batches

    starts = setting.seats(players, origin)
    played = batches(setting, starts, games, seed, log)
    streams.note(plain(banner(setting, Words())[0].text))
    destination.write(to_csv(played, len(starts)))
