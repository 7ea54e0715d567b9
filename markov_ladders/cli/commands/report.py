"""`markov-ladders report`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Language, option
from ..streams import Destination


@command("ular-tangga --lang id -o ular-tangga.html")
def report(
    game: GameOptions,
    board: BoardName = None,
    lang: Language = "en",
    output: Annotated[str, option("-o --output", "FILE", "Default: report.html.")] = "report.html",
) -> None:
    """One HTML page to explore the game, which works offline."""
    destination = Destination(output, game.files(board))
    destination.write(game.load(board).report(lang=lang))
