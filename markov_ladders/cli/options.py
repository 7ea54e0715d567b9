"""Options that several commands share. Values stay text here, for the library to check."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..basics.errors import InputError
from . import streams
from .streams import Destination

if TYPE_CHECKING:
    from ..basics.display import Result


def option(names: str, metavar: str | None, text: str) -> Any:
    return typer.Option(*names.split(), metavar=metavar, help=text, show_default=False)


def flag(names: str, text: str) -> Any:
    return option(names, None, text)


def argument(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=False)


BoardName = Annotated[
    str | None, argument("BOARD", "A board file, a built-in board's name, or - for standard input.")
]
Start = Annotated[str | None, option("--from", "S", "Begin on this square.")]
Starts = Annotated[
    str | None, option("--from", "A,B", "Begin on this square, or on one for each seat.")
]
Players = Annotated[str | None, option("--players", "K", "The number of players, up to 8.")]
Unit = Annotated[
    str | None,
    option("--unit", "UNIT", "turns, rolls or rounds. Rounds are the default for several players."),
]
Until = Annotated[
    str, option("--until", "WHO", "Count until the first player finishes (default), or all.")
]
Output = Annotated[str | None, option("-o --output", "FILE", "Write to this file.")]
Language = Annotated[str, option("--lang", "CODE", "en (default) or id.")]
Seed = Annotated[str, option("--seed", "N", "The same seed gives the same result. Default: 0.")]
Transpose = Annotated[bool, flag("--transpose", 'Put "from" on the columns of a matrix.')]
Paper = Annotated[str | None, option("--paper", "SIZE", "For printing: a4 (default) or letter.")]
ChainFile = Annotated[
    str | None, option("--chain", "FILE", "In place of BOARD: any chain, as `chain` reads it.")
]
Csv = Annotated[bool, flag("--csv", "Print the table as CSV.")]
Json = Annotated[bool, flag("--json", "Print JSON.")]


DocumentFormat = Annotated[
    str | None,
    option(
        "--format", "FORMAT", "text, markdown, latex, html or pdf. Default: by the suffix of -o."
    ),
]


@dataclass(frozen=True)
class Reply:
    """How precise an answer is to be, and in which form."""

    exact: Annotated[
        bool | None,
        flag("--exact/--no-exact", "Demand fractions, and print them whole; or skip them."),
    ] = None
    digits: Annotated[str | None, option("--digits", "N", "Demand N proven digits.")] = None
    json: Json = False
    csv: Csv = False

    def __post_init__(self) -> None:
        if self.json and self.csv:
            raise InputError("--json and --csv cannot go together. Choose one.")

    @property
    def accuracy(self) -> dict[str, Any]:
        return {"exact": self.exact, "digits": self.digits}

    def give(self, result: "Result") -> None:
        """With JSON or CSV, what they cannot hold of the assumptions goes to standard error."""
        destination = Destination(None)
        if self.json:
            for line in result.assumptions(only_caveats=True):
                streams.note(f"Note: {line}")
            destination.write(result.to_json())
        elif self.csv:
            for line in result.assumptions():
                streams.note(line)
            destination.write(result.to_csv())
        else:
            destination.show(result.document(long_fractions=bool(self.exact)))
