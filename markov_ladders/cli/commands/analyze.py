"""`markov-ladders analyze`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Start, option
from ..replies import Reply


@command(
    "milton-bradley", "my-board.toml --rules classic --json", "--squares 30 --add 3:21 --add 27:1"
)
def analyze(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    origin: Start = None,
    players: Annotated[
        str | None,
        option("--players", "K,K", "The numbers of players to give odds for. Default: 2,3,4."),
    ] = None,
) -> None:
    """One screen: a game's length, its ends, and who wins."""
    give = reply.prepared(game.files(board))
    give(game.load(board).analyze(players, start=origin, **reply.accuracy))
