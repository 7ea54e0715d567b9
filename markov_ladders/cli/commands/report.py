"""`markov-ladders report`."""

from typing import Annotated

from ...basics.errors import Fault, InputError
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
    if destination.suffix not in ("", ".html", ".htm"):
        message = (
            f"a report is a web page, so its name cannot end in {destination.suffix}. "
            "End it in .html. For paper or a PDF, print that page from a browser."
        )
        raise InputError(Fault(message, place=output))
    destination.write(game.load(board).report(lang=lang))
