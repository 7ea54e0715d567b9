"""`markov-ladders worksheet`."""

import os
from pathlib import Path
from typing import Annotated

from ...basics.display import DOCUMENT_FORMATS
from ...basics.files import format_for
from ...basics.values import whole
from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, DocumentFormat, Language, Seed, Transpose, flag, option
from ..streams import Destination


@command("--seed 7 -o sheet.html", "coin-9 --seed 3 --lang id -o lembar.tex")
def worksheet(
    game: GameOptions,
    board: BoardName = None,
    seed: Seed = "0",
    form: DocumentFormat = None,
    lang: Language = "en",
    transpose: Transpose = False,
    output: Annotated[
        str | None,
        option("-o --output", "FILE", "Write the sheet here, and its key beside it as NAME-key."),
    ] = None,
    key: Annotated[bool, flag("--key", "Without -o: print the key in place of the sheet.")] = False,
) -> None:
    """Exercises, with a key. With no BOARD, each seed makes its own."""
    if output and os.path.isdir(output):
        suffix = DOCUMENT_FORMATS[format_for(".html", DOCUMENT_FORMATS, form)]
        output = os.path.join(output, f"worksheet-{whole(seed, 'a seed')}{suffix}")
    destination = Destination(output, game.files(board))
    form = format_for(destination.suffix, DOCUMENT_FORMATS, form)
    from ... import practice_game

    is_given = board or game.describes_board or game.changes_board
    loaded = game.load(board) if is_given else practice_game(seed, lang=lang, **game.rules)
    sheet, answers = loaded.worksheet(seed, lang=lang, transpose=transpose)
    if destination.path is None:
        destination.show(answers if key else sheet, form)
        return
    path = Path(destination.path)
    beside = Destination(str(path.with_name(f"{path.stem}-key{path.suffix}")), game.files(board))
    destination.show(sheet, form)
    beside.show(answers, form)
