"""`markov-ladders absorb`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Start, option
from ..replies import Reply


@command("trap-15", "milton-bradley --stop-at 87,28")
def absorb(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    origin: Start = None,
    stop_at: Annotated[
        list[str] | None, option("--stop-at", "A,B", "End the game on these squares too.")
    ] = None,
) -> None:
    """Where a game ends, and the chance that it never does."""
    give = reply.prepared(game.files(board))
    stops = ",".join(stop_at or ())
    give(game.load(board).absorption(start=origin, stop_at=stops, **reply.accuracy))
