"""`markov-ladders count`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Players, Reply, Starts, flag, option


@command(
    "milton-bradley --of snakes",
    "milton-bradley --of 87 --table",
    "ular-tangga --of bounces --players 4",
)
def count(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    of: Annotated[
        str, option("--of", "WHAT", "snakes (default), ladders, bounces, or a square.")
    ] = "snakes",
    players: Players = None,
    origin: Starts = None,
    table: Annotated[bool, flag("--table", "List the whole distribution.")] = False,
) -> None:
    """How many snakes, ladders or bounces a game meets."""
    found = game.load(board).count(of, players=players, start=origin, **reply.accuracy)
    reply.give(
        found.summary(table=table or reply.csv, bins=0 if table or reply.csv or reply.json else 16)
    )
