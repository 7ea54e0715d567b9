"""`markov-ladders squares`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Start, option
from ..replies import Reply


@command("coin-9 --after 3", "milton-bradley --csv")
def squares(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    after: Annotated[
        str | None, option("--after", "N", "Add where the piece is after N turns.")
    ] = None,
    origin: Start = None,
) -> None:
    """Each square: turns left, the chance of finishing, visits."""
    give = reply.prepared(game.files(board))
    give(game.load(board).squares(after=after, start=origin, **reply.accuracy))
