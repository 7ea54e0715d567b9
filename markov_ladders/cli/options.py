"""Options that several commands share. Values stay text here, for the library to check."""

from typing import Annotated, Any

import typer

from .help import complete_board, completing, words_in


def option(names: str, metavar: str | None, text: str, group: str | None = None) -> Any:
    """A shell completes the value with the choices that the text lists."""
    choices = words_in(text) if metavar and metavar != "FILE" else []
    complete = completing(lambda: choices) if choices else None
    return typer.Option(
        *names.split(),
        metavar=metavar,
        help=text,
        show_default=False,
        rich_help_panel=group,
        autocompletion=complete,
    )


def flag(names: str, text: str, group: str | None = None) -> Any:
    return option(names, None, text, group)


def argument(metavar: str, text: str) -> Any:
    complete = complete_board if metavar.startswith("BOARD") else None
    return typer.Argument(metavar=metavar, help=text, show_default=False, autocompletion=complete)


BoardName = Annotated[
    str | None, argument("BOARD", "A board file, a built-in board's name, or - for standard input.")
]
Start = Annotated[str | None, option("--from", "S", "Begin on this square. Default: the start.")]
Starts = Annotated[
    str | None,
    option("--from", "A,B", "Begin on this square, or on one for each seat. Default: the start."),
]
Players = Annotated[
    str | None,
    option("--players", "K", "The number of players, up to 8. Default: 1, or 2 for odds."),
]
Unit = Annotated[
    str | None,
    option(
        "--unit", "UNIT", "turns, rolls or rounds. Default: turns, or rounds for several players."
    ),
]
Until = Annotated[str, option("--until", "WHO", "Who must finish: first (default) or all.")]
Output = Annotated[str | None, option("-o --output", "FILE", "Write to this file.")]
Language = Annotated[str, option("--lang", "CODE", "en (default) or id.")]
Seed = Annotated[str, option("--seed", "N", "The same seed gives the same result. Default: 0.")]
Transpose = Annotated[bool, flag("--transpose", 'Put "from" on the columns of a matrix.')]
Paper = Annotated[str | None, option("--paper", "SIZE", "For printing: a4 (default) or letter.")]
ChainFile = Annotated[
    str | None, option("--chain", "FILE", "In place of BOARD: any chain, as `chain` reads it.")
]
Json = Annotated[bool, flag("--json", "Print JSON.")]


DocumentFormat = Annotated[
    str | None,
    option(
        "--format", "FORMAT", "text, markdown, latex, html or pdf. Default: by the suffix of -o."
    ),
]
