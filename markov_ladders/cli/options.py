"""Options that several commands share. Values stay text here, for the library to check."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..basics.errors import InputError, quote
from ..spec.rules import PARSERS
from . import streams

if TYPE_CHECKING:
    from ..chain.precision.ladder import AccuracyRequest
    from ..output.data.formats import Record
    from ..output.documents.answers import Answers
    from ..output.documents.blocks import Block
    from ..queries.compiled import CompiledGame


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
Csv = Annotated[bool, flag("--csv", "Print the table as CSV.")]
Json = Annotated[bool, flag("--json", "Print JSON.")]


@dataclass(frozen=True)
class GameOptions:
    """A flag for each rule, and for changing the board."""

    preset: Annotated[
        str | None, option("--rules --preset", "PRESET", "ular-tangga, classic or simple.")
    ] = None
    die: Annotated[
        str | None, option("--die", "DIE", "6, 2d6, faces (0,1,1,2) or weights (1=2,6=1).")
    ] = None
    start: Annotated[str | None, option("--start", "S", "The square where pieces begin.")] = None
    overshoot: Annotated[
        str | None, option("--overshoot", "RULE", "bounce, stay, win or wrap.")
    ] = None
    roll_again: Annotated[
        str | None, option("--roll-again", "TOTALS", "1,6 or doubles or none.")
    ] = None
    streak_limit: Annotated[
        str | None, option("--streak-limit", "N", "The N-th such throw ends the turn.")
    ] = None
    streak_penalty: Annotated[
        str | None, option("--streak-penalty", "RULE", "void, none, undo or restart.")
    ] = None
    enter_on: Annotated[
        str | None, option("--enter-on", "TOTALS", "What a piece on 0 must throw, or any.")
    ] = None
    enter_to: Annotated[str | None, option("--enter-to", "S", "Where that throw puts it.")] = None
    chain_jumps: Annotated[
        bool | None, flag("--chain-jumps/--no-chain-jumps", "Whether a jump can lead into another.")
    ] = None
    jump_after_bounce: Annotated[
        bool | None,
        flag("--jump-after-bounce/--no-jump-after-bounce", "Whether a bounce takes a jump."),
    ] = None
    climb: Annotated[
        str | None, option("--climb", "RULE", "always, or best: only ladders that help.")
    ] = None
    capture: Annotated[
        bool | None, flag("--capture/--no-capture", "Whether landing on a piece sends it back.")
    ] = None
    squares: Annotated[
        str | None, option("--squares", "N", "The size of the board. With it, no BOARD is needed.")
    ] = None
    add: Annotated[list[str] | None, option("--add", "FROM:TO", "Add a jump. Repeatable.")] = None
    remove: Annotated[
        list[str] | None, option("--remove", "FROM", "Remove a jump. Repeatable.")
    ] = None
    pick: Annotated[
        str | None, option("--pick", "NAME", "Which board, in a file that has several.")
    ] = None
    ladders_file: Annotated[
        str | None, option("--ladders-file", "FILE", "Take ladders from a file of their own.")
    ] = None
    snakes_file: Annotated[
        str | None, option("--snakes-file", "FILE", "Take snakes from a file of their own.")
    ] = None

    @property
    def rules(self) -> dict[str, object]:
        given = {key: getattr(self, key) for key in PARSERS}
        return {key: value for key, value in given.items() if value is not None}

    @property
    def describes_board(self) -> bool:
        return bool(self.squares is not None or self.add or self.ladders_file or self.snakes_file)

    def files(self, *others: str | None) -> list[str | None]:
        """Every file that the command reads."""
        return [*others, self.ladders_file, self.snakes_file]

    def compiled(self, board: str | None) -> "CompiledGame":
        from ..readers.boards.loading import read_board

        if board is None and not self.describes_board:
            raise InputError(
                "no board is given. Name a file or a built-in board, such as milton-bradley, "
                "or describe one: --squares 30 --add 3:21."
            )
        added = [_jump(text) for given in self.add or () for text in given.split(",")]
        read = read_board(
            board,
            squares=self.squares,
            add=added,
            remove=",".join(self.remove or ()),
            rules=self.rules,
            pick=self.pick,
            ladders_file=self.ladders_file,
            snakes_file=self.snakes_file,
        )
        for remark in read.notes:
            streams.note(f"Note: {remark}")
        from ..queries.compiled import CompiledGame

        return CompiledGame(read.board, read.rules)


def _jump(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"\s*(\d+)\s*(?::|=|-|->)\s*(\d+)\s*", text)
    if not match:
        raise InputError(f"--add {quote(text)} is not a jump. Write from:to, as in --add 28:84.")
    return match[1], match[2]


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

    @property
    def accuracy(self) -> "AccuracyRequest":
        from ..queries.compiled import accuracy

        if self.json and self.csv:
            raise InputError("--json and --csv cannot go together. Choose one.")
        return accuracy(self.exact, self.digits)

    def give(
        self,
        compiled: "CompiledGame",
        starts: Sequence[int],
        record: "Record",
        rows: "Sequence[Record]",
        document: "Callable[[Answers], list[Block]]",
    ) -> None:
        """Print an answer. With CSV, what was assumed goes to standard error."""
        from ..output.data import formats, records
        from ..output.documents.answers import Answers
        from ..output.renderers import terminal
        from ..output.words import Words
        from ..queries.comparison import saving

        if self.json:
            if compiled.rules.capture and len(starts) == 1:
                streams.note(f"Note: {Words().phrase('game.capture_alone')}")
            sys.stdout.write(formats.to_json(records.game(compiled) | record))
            return
        answers = Answers(Words(long_fractions=bool(self.exact)))
        saved = saving(compiled, starts[0]) if compiled.rules.climb == "best" else None
        preamble = answers.preamble(compiled, starts, saved)
        if self.csv:
            for line in terminal.render(preamble).splitlines():
                streams.note(line)
            streams.Destination(None).write(formats.to_csv(rows))
        else:
            streams.show(preamble + document(answers))
