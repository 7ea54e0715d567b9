"""`markov-ladders odds`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Players, Reply, Starts, flag


@command("milton-bradley", "ular-tangga --from 80,62,91 --orders", "milton-bradley --capture")
def odds(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    players: Players = None,
    origin: Starts = None,
    orders: Annotated[bool, flag("--orders", "List every finishing order.")] = False,
    roll_off: Annotated[bool, flag("--roll-off", "The highest roll decides who begins.")] = False,
) -> None:
    """Who wins, and in what order."""
    found = game.load(board).odds(players, start=origin, roll_off=roll_off, **reply.accuracy)
    reply.give(found.summary(orders=orders))
