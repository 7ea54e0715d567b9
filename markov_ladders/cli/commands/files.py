"""The commands that show a board or its matrix, or write them out."""

import sys
from typing import Annotated

from ...basics import limits
from ...basics.errors import InputError
from ...basics.values import whole
from .. import streams
from ..application import command
from ..options import BoardName, GameOptions, Json, Output, Start, Transpose, flag, option
from ..streams import Destination

MATRIX_FORMATS = {
    "text": ".txt",
    "csv": ".csv",
    "latex": ".tex",
    "mtx": ".mtx",
    "prism": ".prism",
    "dot": ".dot",
    "json": ".json",
}
BOARD_FORMATS = {"toml": ".toml", "json": ".json"}


@command(
    "coin-9",
    "bounce-12 --expand",
    "coin-9 --part N --format latex",
    "milton-bradley --step roll -o chain.prism",
)
def matrix(
    game: GameOptions,
    board: BoardName = None,
    step: Annotated[
        str, option("--step", "STEP", "One step is a turn (default) or a roll.")
    ] = "turn",
    expand: Annotated[
        bool, flag("--expand", "Show rolling again (12+) and bouncing (103>97) as states.")
    ] = False,
    part: Annotated[str, option("--part", "PART", "P (default), Q, R or N.")] = "P",
    power: Annotated[str, option("--power", "N", "Raise the matrix to this power.")] = "1",
    transpose: Transpose = False,
    form: Annotated[
        str | None, option("--format", "FORMAT", "text, csv, latex, mtx, prism or dot.")
    ] = None,
    output: Output = None,
    origin: Start = None,
    exact: Annotated[bool, flag("--exact", "In text, print long fractions whole.")] = False,
    json: Json = False,
    csv: Annotated[bool, flag("--csv", "The same as --format csv.")] = False,
) -> None:
    """The transition matrix, in fractions."""
    destination = Destination(output, game.files(board))
    named = [form, "json" if json else None, "csv" if csv else None]
    form = destination.format(MATRIX_FORMATS, *named)
    compiled = game.compiled(board)
    from ...output.data import exports, formats, records
    from ...output.documents import matrices
    from ...output.documents.blocks import plain
    from ...output.documents.games import banner
    from ...output.words import Words
    from ...queries.matrix import matrix

    found = matrix(compiled, compiled.start(origin), step, expand).part(part)
    found = found.power(whole(power, "--power", 0, limits.TURNS))
    found, words = found.transpose() if transpose else found, Words(long_fractions=exact)
    if form == "json":
        destination.write(formats.to_json(records.game(compiled) | records.matrix(found)))
    elif form != "text":
        about = [plain(banner(compiled, words)[0].text), plain(matrices.caption(found, words))]
        destination.write(exports.export(found, form, about))
    else:
        document = matrices.matrix_document(found, words)
        destination.show([*banner(compiled, words, alone=True), *document])


@command("my-board.csv --squares 30", "my-board.xlsx --format toml -o my-board.toml")
def check(
    game: GameOptions,
    board: BoardName = None,
    form: Annotated[
        str | None, option("--format", "FORMAT", "Print the board as clean toml or json.")
    ] = None,
    output: Output = None,
    json: Json = False,
) -> None:
    """Whether a board is sound. It also converts any form to TOML."""
    destination = Destination(output, game.files(board))
    if json and (form or output):
        raise InputError(
            "--json reports the warnings. To convert the board, use --format json alone."
        )
    converting = destination.format(BOARD_FORMATS, form) if form or output else None
    compiled = game.compiled(board)
    from ...output.data import formats, records
    from ...output.documents.answers import Answers
    from ...output.documents.games import banner
    from ...output.words import Words
    from ...queries.lint import warnings

    found = warnings(compiled)
    if json:
        sys.stdout.write(formats.to_json(records.game(compiled) | {"warnings": found}))
        return
    if converting:
        destination.write(formats.board_file(compiled, converting))
    else:
        verdict = Answers(Words()).soundness(compiled.board, len(found))
        streams.show([*banner(compiled, Words()), *verdict])
    sys.stdout.flush()
    for warning in found:
        streams.note(f"Warning: {warning}")


@command("")
def boards(json: Json = False, csv: Annotated[bool, flag("--csv", "Print CSV.")] = False) -> None:
    """The built-in boards."""
    from ...output.data import formats
    from ...output.documents.blocks import Table, plain
    from ...output.documents.games import rules_in_words
    from ...output.words import Words
    from ...readers.boards.loading import BUILT_IN, read_board

    words, found = Words(), {name: read_board(path) for name, path in BUILT_IN.items()}
    rows = [
        {
            "board": name,
            "squares": it.board.squares,
            "jumps": len(it.board.jumps),
            "rules": plain(rules_in_words(it.rules, words)),
        }
        for name, it in sorted(found.items(), key=lambda entry: entry[1].board.squares)
    ]
    if json:
        listed = [
            {"name": name, "board": it.board.to_dict(), "rules": it.rules.to_dict()}
            for name, it in found.items()
        ]
        sys.stdout.write(formats.to_json({"boards": listed}))
    elif csv:
        sys.stdout.write(formats.to_csv(rows))
    else:
        header = [words(f"label.{key}") for key in rows[0]]
        streams.show([Table(header, [list(map(str, row.values())) for row in rows], "lrrl")])
