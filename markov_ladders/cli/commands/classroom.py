"""The commands that write a lesson: a solution, a worksheet or a page."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ...basics.errors import InputError, listing
from ...basics.values import choice, whole
from ..application import command
from ..options import BoardName, GameOptions, Language, Output, Seed, Transpose, flag, option
from ..streams import Destination

if TYPE_CHECKING:
    from ...output.documents.blocks import Block
    from ...output.words import Words

DOCUMENT_FORMATS = {"text": ".txt", "markdown": ".md", "latex": ".tex", "html": ".html"}
TEXT_WIDTH = 88
Format = Annotated[
    str | None,
    option("--format", "FORMAT", "text, markdown, latex or html. Default: by the suffix of -o."),
]


def _document_format(form: str | None, destination: Destination) -> str:
    if form is None and destination.suffix not in ("", *DOCUMENT_FORMATS.values()):
        suffixes = listing(DOCUMENT_FORMATS.values(), "or")
        raise InputError(
            f"a {destination.suffix} file is not made. Use {suffixes}. For a PDF, print the HTML."
        )
    return destination.format(DOCUMENT_FORMATS, form)


def _write(blocks: "list[Block]", form: str, words: "Words", destination: Destination) -> None:
    from ...output.renderers import html, latex, markdown

    if form == "text":
        destination.show(blocks, TEXT_WIDTH)
    elif form == "html":
        destination.write(html.render(blocks, words.language))
    else:
        destination.write((latex if form == "latex" else markdown).render(blocks))


@command("coin-9", "bounce-12 --lang id -o jawaban.tex")
def explain(
    game: GameOptions,
    board: BoardName = None,
    form: Format = None,
    lang: Language = "en",
    transpose: Transpose = False,
    output: Output = None,
) -> None:
    """The worked solution for this board, in fractions."""
    destination = Destination(output, game.files(board))
    form, compiled = _document_format(form, destination), game.compiled(board)
    from ...output.documents.lessons import explanation
    from ...output.words import Words
    from ...teaching.lesson import Lesson

    words = Words(lang)
    _write(explanation(Lesson(compiled), words, transpose), form, words, destination)


@command("--seed 7 -o sheet.html", "coin-9 --seed 3 --lang id -o lembar.tex")
def worksheet(
    game: GameOptions,
    board: BoardName = None,
    seed: Seed = "0",
    form: Format = None,
    lang: Language = "en",
    transpose: Transpose = False,
    output: Annotated[
        str | None,
        option("-o --output", "FILE", "Write the sheet here, and its key beside it as NAME-key."),
    ] = None,
    key: Annotated[bool, flag("--key", "Without -o: print the key in place of the sheet.")] = False,
) -> None:
    """Exercises, with a key. With no BOARD, each seed makes its own."""
    from ...output.documents.lessons import worksheet
    from ...output.words import Words
    from ...teaching.exercises import choose, small_game
    from ...teaching.lesson import Lesson

    if output and os.path.isdir(output):
        suffix = DOCUMENT_FORMATS[choice(form or "html", "format", list(DOCUMENT_FORMATS))]
        output = os.path.join(output, f"worksheet-{whole(seed, 'a seed')}{suffix}")
    destination, words = Destination(output, game.files(board)), Words(lang)
    form = _document_format(form, destination)
    compiled = (
        game.compiled(board)
        if board or game.describes_board or game.remove
        else small_game(seed, game.rules, words.phrase("worksheet.board"))
    )
    sheet, answers = worksheet(choose(Lesson(compiled), seed), words, transpose)
    if destination.path is None:
        _write(answers if key else sheet, form, words, destination)
        return
    path = Path(destination.path)
    beside = Destination(str(path.with_name(f"{path.stem}-key{path.suffix}")), game.files(board))
    _write(sheet, form, words, destination)
    _write(answers, form, words, beside)


@command("ular-tangga --lang id -o ular-tangga.html")
def report(
    game: GameOptions,
    board: BoardName = None,
    lang: Language = "en",
    output: Annotated[str, option("-o --output", "FILE", "Default: report.html.")] = "report.html",
) -> None:
    """One HTML page to explore the game, which works offline."""
    destination = Destination(output, game.files(board))
    compiled = game.compiled(board)
    from ...output.report import report
    from ...output.words import Words
    from ...teaching.report_data import report_data

    words = Words(lang)
    destination.write(report(report_data(compiled), words))
