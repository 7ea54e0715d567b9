"""`markov-ladders odds`."""

from typing import Annotated

from .. import streams
from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Players, Starts, flag
from ..replies import Reply


@command(
    "milton-bradley", "ular-tangga --from 80,62,91 --orders", "milton-bradley --players 3 --fairest"
)
def odds(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    players: Players = None,
    origin: Starts = None,
    orders: Annotated[bool, flag("--orders", "List every finishing order.")] = False,
    roll_off: Annotated[bool, flag("--roll-off", "The highest roll decides who begins.")] = False,
    fairest: Annotated[
        bool, flag("--fairest", "Find the head starts that even out the seats.")
    ] = False,
) -> None:
    """Who wins, and in what order."""
    give = reply.prepared(game.files(board))
    found = game.load(board).odds(
        players, start=origin, roll_off=roll_off, fairest=fairest, **reply.accuracy
    )
    if roll_off and len(found.start) == 1:
        streams.unused("--roll-off", "there is one player")
    give(found.summary(orders=orders))
