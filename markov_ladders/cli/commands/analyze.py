"""`markov-ladders analyze`."""

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Reply, Start


@command(
    "milton-bradley", "my-board.toml --rules classic --json", "--squares 30 --add 3:21 --add 27:1"
)
def analyze(game: GameOptions, reply: Reply, board: BoardName = None, origin: Start = None) -> None:
    """One screen: a game's length, its ends, and who wins."""
    reply.give(game.load(board).analyze(start=origin, **reply.accuracy))
