"""The commands that play games, and that judge games played by others."""

import sys
from typing import Annotated

import typer

from ..basics.errors import InputError
from . import streams
from .application import command
from .options import (
    BoardName,
    GameOptions,
    Json,
    Output,
    Players,
    Seed,
    Starts,
    Unit,
    argument,
    flag,
    option,
)
from .streams import Destination

FAILED = 1


@command("milton-bradley --games 100000 --seed 7 -o games.csv", "coin-9 --games 1 --log")
def simulate(
    game: GameOptions,
    board: BoardName = None,
    games: Annotated[str, option("--games", "N", "How many to play. Default: 10000.")] = "10000",
    seed: Seed = "0",
    players: Players = None,
    origin: Starts = None,
    log: Annotated[bool, flag("--log", "Write a row for each roll, not for each game.")] = False,
    output: Output = None,
) -> None:
    """Play seeded games, and write them as CSV."""
    destination = Destination(output, [board])
    setting = game.setting(board)
    from ..output.document import plain
    from ..output.games import banner
    from ..output.played import to_csv
    from ..output.words import Words
    from ..simulation import batches

    starts = setting.seats(players, origin)
    played = batches(setting, starts, games, seed, log)
    streams.note(plain(banner(setting, Words())[0].text))
    destination.write(to_csv(played, len(starts)))


@command(
    "milton-bradley lengths.txt",
    "milton-bradley --mean 35.0 --games 10000",
    "ular-tangga - --players 2",
)
def verify(
    game: GameOptions,
    board: BoardName = None,
    results: Annotated[
        str | None, argument("RESULTS", "What the simulator wrote, or - for standard input.")
    ] = None,
    mean: Annotated[
        str | None, option("--mean", "M", "In place of RESULTS: the mean, as it was printed.")
    ] = None,
    games: Annotated[
        str | None, option("--games", "N", "The number of games behind --mean.")
    ] = None,
    sd: Annotated[
        str | None, option("--sd", "S", "Their standard deviation, if it is known.")
    ] = None,
    unit: Unit = None,
    players: Players = None,
    column: Annotated[
        str | None, option("--column", "NAME", "The column of lengths, by name or number.")
    ] = None,
    alpha: Annotated[
        str, option("--alpha", "P", "The most chance of a false alarm. Default: 0.001.")
    ] = "0.001",
    plot: Annotated[
        str | None, option("--plot", "FILE", "Draw the sample over the exact distribution.")
    ] = None,
    json: Json = False,
) -> None:
    """Whether a simulation is right, and if not, why. Exits 1 if it is not."""
    if results is None and mean is None and game.describes_board:
        board, results = None, board
    if board == results == "-":
        raise InputError(
            "the board and the results cannot both come from standard input. Name a file."
        )
    picture = Destination(plot, [board, results])
    setting = game.setting(board)
    from ..output import data, records
    from ..output.games import banner
    from ..output.verdicts import verdict_document
    from ..output.words import Words
    from ..verification.evidence import gather
    from ..verification.judge import judge

    with gather(results, None, (mean, games, sd), unit, players, column) as evidence:
        verdict = judge(setting, evidence, alpha)
    if plot is not None and min(verdict._lengths, default=float("inf")) < float("inf"):
        picture.plot(setting, "en", lambda plots: plots.sample(verdict))
    elif plot is not None:
        streams.note("Note: there are no lengths of games to draw, so no picture is written.")
    if json:
        sys.stdout.write(data.to_json(records.game(setting) | records.verdict(verdict)))
    else:
        streams.show([*banner(setting, Words()), *verdict_document(verdict, Words())])
    sys.stdout.flush()
    if not verdict.ok:
        raise typer.Exit(FAILED)
