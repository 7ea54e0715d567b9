"""`markov-ladders strategy`."""

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName
from ..replies import Reply


@command("coin-9 --choose-die 2 --choose-die 3", "milton-bradley --climb best")
def strategy(game: GameOptions, reply: Reply, board: BoardName = None) -> None:
    """Which die to throw, and which ladders to climb."""
    give = reply.prepared(game.files(board))
    give(game.load(board).strategy(**reply.accuracy))
