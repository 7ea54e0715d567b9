"""`markov-ladders jumps`."""

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Start
from ..replies import Reply


@command("milton-bradley")
def jumps(game: GameOptions, reply: Reply, board: BoardName = None, origin: Start = None) -> None:
    """What each snake and ladder is worth."""
    give = reply.prepared(game.files(board))
    give(game.load(board).jumps(start=origin, **reply.accuracy))
