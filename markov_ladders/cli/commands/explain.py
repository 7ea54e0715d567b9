"""`markov-ladders explain`."""

from ...basics.display import DOCUMENT_FORMATS
from ...basics.files import format_for
from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, DocumentFormat, Language, Output, Transpose
from ..streams import Destination


@command("coin-9", "bounce-12 --lang id -o jawaban.tex")
def explain(
    game: GameOptions,
    board: BoardName = None,
    form: DocumentFormat = None,
    lang: Language = "en",
    transpose: Transpose = False,
    output: Output = None,
) -> None:
    """The worked solution for this board, in fractions."""
    destination = Destination(output, game.files(board))
    form = format_for(destination.suffix, DOCUMENT_FORMATS, form)
    destination.show(game.load(board).explain(lang=lang, transpose=transpose), form)
