"""The command that judges games played by others."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...basics.errors import Fault, InputError
from ...basics.progress import track
from .. import streams
from ..application import BAD_INPUT, command
from ..options import BoardName, Csv, GameOptions, Json, Players, Unit, argument, flag, option
from ..streams import Destination

if TYPE_CHECKING:
    from ...queries.compiled import CompiledGame
    from ...verification.verdict import Verdict

FAILED = 1


@command(
    "milton-bradley lengths.txt",
    "milton-bradley --mean 35.0 --games 10000",
    "my_game.py log.txt --pattern '{player} threw {roll}, now on {to}'",
    "ular-tangga submissions/ --csv",
    "milton-bradley --matrix matrix.csv",
)
def verify(
    game: GameOptions,
    board: BoardName = None,
    results: Annotated[
        list[str] | None,
        argument(
            "RESULTS...", "What the simulator wrote: files, a folder, or - for standard input."
        ),
    ] = None,
    mean: Annotated[
        str | None, option("--mean", "M", "In place of RESULTS: the mean, as it was printed.")
    ] = None,
    games: Annotated[
        str | None, option("--games", "N", "The number of games behind a mean or a summary.")
    ] = None,
    sd: Annotated[
        str | None, option("--sd", "S", "With --mean: the standard deviation, if it is known.")
    ] = None,
    matrix: Annotated[
        str | None, option("--matrix", "FILE", "In place of RESULTS: a transition matrix.")
    ] = None,
    unit: Unit = None,
    players: Players = None,
    seats: Annotated[
        str | None, option("--seats", "NAMES", "The players' names in playing order: Red,Blue.")
    ] = None,
    column: Annotated[
        str | None, option("--column", "NAME", "The column of lengths, by name or number.")
    ] = None,
    pattern: Annotated[
        list[str] | None,
        option(
            "--pattern", "TEXT", "The wording of a line, with {roll}, {to} and so on. Repeatable."
        ),
    ] = None,
    alpha: Annotated[
        str, option("--alpha", "P", "The most chance of a false alarm. Default: 0.001.")
    ] = "0.001",
    diagnose: Annotated[
        bool, flag("--diagnose/--no-diagnose", "Whether to search for the cause of a failure.")
    ] = True,
    plot: Annotated[
        str | None, option("--plot", "FILE", "Draw the sample over the exact distribution.")
    ] = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Whether a simulation is right, and if not, why. Exits 1 if it is not."""
    names = list(results or ())
    if not names and mean is None and matrix is None and game.describes_board and board:
        names, board = [board], None
    if [board, matrix, *names].count("-") > 1:
        raise InputError("only one file can come from standard input. Name the others.")
    if json and csv:
        raise InputError("--json and --csv cannot go together. Choose one.")
    is_batch = len(names) > 1 or any(Path(name).is_dir() for name in names)
    if is_batch and plot is not None:
        raise InputError("--plot draws one sample. Name one file, or leave out --plot.")
    picture = Destination(plot, game.files(board, matrix, *names))
    compiled = game.compiled(board)
    from ...game import Game

    judged = Game(compiled.board, compiled.rules)

    def verdict_on(name: str | None) -> "Verdict":
        return judged.verify(
            name,
            mean=mean,
            games=games,
            sd=sd,
            unit=unit,
            players=players,
            column=column,
            alpha=alpha,
            seats=seats,
            pattern=pattern,
            matrix=matrix,
            diagnose=diagnose,
        )

    if is_batch:
        status = _several(compiled, _files_in(names), verdict_on, json, csv)
    else:
        name = names[0] if names else None
        status = _one(compiled, name or "", verdict_on(name), picture, json, csv)
    sys.stdout.flush()
    raise typer.Exit(status)


def _one(
    compiled: "CompiledGame",
    name: str,
    verdict: "Verdict",
    picture: Destination,
    json: bool,
    csv: bool,
) -> int:
    from ...output.data import formats, records
    from ...output.documents.games import banner
    from ...output.documents.verdicts import verdict_document
    from ...output.words import Words

    if picture.path and min(verdict.lengths, default=float("inf")) < float("inf"):
        picture.plot(compiled, "en", lambda plots: plots.sample(verdict))
    elif picture.path:
        streams.note("Note: there are no lengths of games to draw, so no picture is written.")
    if json:
        sys.stdout.write(formats.to_json(records.game(compiled) | records.verdict(verdict)))
    elif csv:
        streams.note(f"Note: {verdict.read_as}")
        rows = records.wrong_entries(verdict) or [records.submission_row(name, verdict)]
        sys.stdout.write(formats.to_csv(rows))
    else:
        streams.show([*banner(compiled, Words()), *verdict_document(verdict, Words())])
    return 0 if verdict.ok else FAILED


def _files_in(names: Sequence[str]) -> list[str]:
    """A folder stands for all the files below it that are not hidden."""
    files: list[str] = []
    for name in names:
        folder = Path(name)
        below = sorted(folder.rglob("*")) if folder.is_dir() else []
        shown = [
            path
            for path in below
            if not any(part[0] == "." for part in path.relative_to(folder).parts)
        ]
        found = [str(path) for path in shown if path.is_file()] if folder.is_dir() else [name]
        if not found:
            raise InputError(Fault("this folder has no files. Name one that has.", place=name))
        files += found
    return files


def _several(
    compiled: "CompiledGame",
    files: list[str],
    verdict_on: "Callable[[str], Verdict]",
    json: bool,
    csv: bool,
) -> int:
    """A file that cannot be read does not stop the others."""
    from ...output.data import formats, records
    from ...output.documents.games import banner
    from ...output.documents.verdicts import submissions_document
    from ...output.words import Words

    outcomes: list[tuple[str, Verdict | InputError]] = []
    for file in track(files, "Verifying"):
        try:
            outcomes.append((file, verdict_on(file)))
        except InputError as error:
            outcomes.append((file, error))
    if json:
        listed = [
            {"file": file}
            | ({"error": str(found)} if isinstance(found, InputError) else records.verdict(found))
            for file, found in outcomes
        ]
        sys.stdout.write(formats.to_json(records.game(compiled) | {"results": listed}))
    else:
        for _, found in outcomes:
            streams.note(
                f"Error: {found.lines()[0]}"
                if isinstance(found, InputError)
                else f"Note: {found.read_as}"
            )
        rows = [records.submission_row(*outcome) for outcome in outcomes]
        if csv:
            sys.stdout.write(formats.to_csv(rows))
        else:
            streams.show([*banner(compiled, Words()), *submissions_document(rows, Words())])
    return max(
        BAD_INPUT if isinstance(found, InputError) else FAILED * (not found.ok)
        for _, found in outcomes
    )
