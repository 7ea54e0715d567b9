"""The commands for teaching."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ..basics import limits
from ..basics.errors import InputError, listing
from ..basics.values import choice, whole
from . import streams
from .application import command
from .files import chosen_format
from .options import (
    BoardName,
    GameOptions,
    Language,
    Output,
    Players,
    Seed,
    Starts,
    Transpose,
    Unit,
    flag,
    option,
)
from .streams import Destination

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..output.document import Block
    from ..output.plots import Plots
    from ..output.words import Words
    from ..queries.setting import Setting

DOCUMENT_FORMATS = {"text": ".txt", "markdown": ".md", "latex": ".tex", "html": ".html"}
PICTURE_FORMATS = ("png", "svg", "pdf")
KINDS = ("board", "length", "cdf", "heatmap", "matrix", "graph", "odds")
HEATS = ("visits", "turns-left", "position")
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
    return chosen_format([form], destination, DOCUMENT_FORMATS)


def _write(blocks: "list[Block]", form: str, words: "Words", destination: Destination) -> None:
    from ..output.lessons import TEXT_WIDTH, render

    if form == "text" and destination.path is None:
        streams.show(blocks, TEXT_WIDTH)
    else:
        destination.write(render(blocks, form, words))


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
    destination = Destination(output, [board])
    form, setting = _document_format(form, destination), game.setting(board)
    from ..output.lessons import explanation
    from ..output.words import Words
    from ..teaching.lesson import Lesson

    words = Words(lang)
    _write(explanation(Lesson(setting), words, transpose), form, words, destination)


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
    from ..output.lessons import worksheet
    from ..output.words import Words
    from ..teaching.exercises import choose, small_game
    from ..teaching.lesson import Lesson

    if output and os.path.isdir(output):
        suffix = DOCUMENT_FORMATS[choice(form or "html", "format", list(DOCUMENT_FORMATS))]
        output = os.path.join(output, f"worksheet-{whole(seed, 'a seed')}{suffix}")
    destination, words = Destination(output, [board]), Words(lang)
    form = _document_format(form, destination)
    setting = (
        game.setting(board)
        if board or game.describes_board or game.remove
        else small_game(seed, game.rules, words.phrase("worksheet.board"))
    )
    sheet, answers = worksheet(choose(Lesson(setting), seed), words, transpose)
    if destination.path is None:
        _write(answers if key else sheet, form, words, destination)
        return
    path = Path(destination.path)
    beside = Destination(str(path.with_name(f"{path.stem}-key{path.suffix}")), [board])
    _write(sheet, form, words, destination)
    _write(answers, form, words, beside)


@command(
    "milton-bradley -o board.pdf", "ular-tangga --kind heatmap --after 10 --lang id -o peluang.png"
)
def plot(
    game: GameOptions,
    board: BoardName = None,
    kind: Annotated[
        str, option("--kind", "KIND", f"{listing(KINDS, 'or')}. Default: board.")
    ] = "board",
    output: Annotated[
        str | None, option("-o --output", "FILE", "A PNG, SVG or PDF. Default: KIND.png.")
    ] = None,
    show: Annotated[
        str | None,
        option("--show", "WHAT", "For a heatmap: visits (default), turns-left or position."),
    ] = None,
    after: Annotated[
        str | None, option("--after", "N", "For a heatmap: the position after N turns.")
    ] = None,
    players: Players = None,
    origin: Starts = None,
    unit: Unit = None,
    step: Annotated[
        str, option("--step", "STEP", "For a matrix or a graph: turn (default) or roll.")
    ] = "turn",
    transpose: Transpose = False,
    lang: Language = "en",
) -> None:
    """One picture."""
    kind = choice(kind, "kind", KINDS)
    destination = Destination(f"{kind}.png" if output is None else output, [board])
    setting = game.setting(board)
    from ..queries.length import length
    from ..queries.matrix import matrix
    from ..queries.odds import odds
    from ..queries.summaries import summarise_length, summarise_odds
    from ..solvers.precision import Demand

    wanted = Demand(exact=False)

    def draw(plots: "Plots") -> "Figure":
        if kind == "heatmap":
            return _heatmap(plots, setting, setting.start(origin), show, after)
        if kind == "odds":
            seats = setting.seats(players, origin, usual=2 if setting.rules.capture else 4)
            return plots.odds(summarise_odds(odds(setting, seats, False, wanted)))
        if kind in ("matrix", "graph"):
            found = matrix(setting, setting.start(origin), step, expand=False)
            if kind == "graph":
                return plots.graph(found)
            return plots.matrix(found.transpose() if transpose else found)
        if kind in ("length", "cdf"):
            law = length(setting, setting.seats(players, origin), unit, "first", wanted)
            summary = summarise_length(law, table=kind == "cdf", bins=250 * (kind == "length"))
            if summary.omitted.keys() & {"quantiles", "histogram"}:
                raise InputError(next(iter(summary.omitted.values())))
            return plots.cdf(summary) if kind == "cdf" else plots.length(summary)
        return plots.board()

    save_plot(destination, setting, lang, draw)


def _heatmap(
    plots: "Plots", setting: "Setting", start: int, show: str | None, after: str | None
) -> "Figure":
    from ..queries.squares import prospects, visits, whereabouts
    from ..solvers.precision import Demand

    show = choice(show or ("visits" if after is None else "position"), "heatmap", HEATS)
    if (show == "position") != (after is not None):
        raise InputError("--show position and --after N go together. Give both, or neither.")
    whole(setting.board.squares, "the squares in a picture", 1, limits.PICTURE_SQUARES)
    table, wanted = setting.moves, Demand(exact=False)
    if show == "position":
        turns = whole(after, "--after", 0, limits.TURNS)
        return plots.heatmap(show, whereabouts(table, start, turns, wanted), count=turns)
    return plots.heatmap(
        show, visits(table, start, wanted) if show == "visits" else prospects(table, wanted)[0]
    )


def save_plot(
    destination: Destination, setting: "Setting", lang: str, draw: "Callable[[Plots], Figure]"
) -> None:
    from ..output.figures import to_bytes
    from ..output.plots import Plots
    from ..output.words import Words

    form = choice(destination.suffix[1:] or "png", "picture format", PICTURE_FORMATS)
    plots = Plots(setting, Words(lang))
    destination.write(to_bytes(lambda: draw(plots), form))


@command("ular-tangga --lang id -o ular-tangga.html")
def report(
    game: GameOptions,
    board: BoardName = None,
    lang: Language = "en",
    output: Annotated[str, option("-o --output", "FILE", "Default: report.html.")] = "report.html",
) -> None:
    """One HTML page to explore the game, which works offline."""
    destination = Destination(output, [board])
    setting = game.setting(board)
    from ..output.report import report
    from ..output.words import Words
    from ..teaching.tour import tour

    words = Words(lang)
    destination.write(report(tour(setting), words))
