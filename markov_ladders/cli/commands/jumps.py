"""`markov-ladders jumps`."""

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Reply, Start


@command("milton-bradley")
def jumps(game: GameOptions, reply: Reply, board: BoardName = None, origin: Start = None) -> None:
    """What each snake and ladder is worth."""
    reply.give(game.load(board).jumps(start=origin, **reply.accuracy))
