"""`markov-ladders squares`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Reply, Start, option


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
    reply.give(game.load(board).squares(after=after, start=origin, **reply.accuracy))
