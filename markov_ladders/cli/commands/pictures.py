"""The command that draws a picture."""

from typing import TYPE_CHECKING, Annotated

from ...basics import limits
from ...basics.errors import InputError, listing
from ...basics.values import choice, whole
from ..application import command
from ..options import BoardName, GameOptions, Language, Players, Starts, Transpose, Unit, option
from ..streams import Destination

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...output.plots.kinds import Plots
    from ...queries.compiled import CompiledGame

KINDS = ("board", "length", "cdf", "heatmap", "matrix", "graph", "odds")
HEATS = ("visits", "turns-left", "position")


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
    destination = Destination(f"{kind}.png" if output is None else output, game.files(board))
    compiled = game.compiled(board)
    from ...chain.precision.ladder import AccuracyRequest
    from ...queries.length import length
    from ...queries.matrix import matrix
    from ...queries.odds import odds
    from ...queries.summaries import summarise_length, summarise_odds

    wanted = AccuracyRequest(exact=False)

    def draw(plots: "Plots") -> "Figure":
        if kind == "heatmap":
            return _heatmap(plots, compiled, compiled.start(origin), show, after)
        if kind == "odds":
            seats = compiled.seats(players, origin, usual=2 if compiled.rules.capture else 4)
            return plots.odds(summarise_odds(odds(compiled, seats, False, wanted)))
        if kind in ("matrix", "graph"):
            found = matrix(compiled, compiled.start(origin), step, expand=False)
            if kind == "graph":
                return plots.graph(found)
            return plots.matrix(found.transpose() if transpose else found)
        if kind in ("length", "cdf"):
            distribution = length(compiled, compiled.seats(players, origin), unit, "first", wanted)
            summary = summarise_length(
                distribution, table=kind == "cdf", bins=250 * (kind == "length")
            )
            if summary.omitted.keys() & {"quantiles", "histogram"}:
                raise InputError(next(iter(summary.omitted.values())))
            return plots.cdf(summary) if kind == "cdf" else plots.length(summary)
        return plots.board()

    destination.plot(compiled, lang, draw)


def _heatmap(
    plots: "Plots", compiled: "CompiledGame", start: int, show: str | None, after: str | None
) -> "Figure":
    from ...chain.precision.ladder import AccuracyRequest
    from ...queries.squares import expected_turns, position_distribution, visits

    show = choice(show or ("visits" if after is None else "position"), "heatmap", HEATS)
    if (show == "position") != (after is not None):
        raise InputError("--show position and --after N go together. Give both, or neither.")
    whole(compiled.board.squares, "the squares in a picture", 1, limits.PICTURE_SQUARES)
    table, wanted = compiled.moves, AccuracyRequest(exact=False)
    if show == "position":
        turns = whole(after, "--after", 0, limits.TURNS)
        return plots.heatmap(show, position_distribution(table, start, turns, wanted), count=turns)
    if show == "visits":
        return plots.heatmap(show, visits(table, start, wanted))
    return plots.heatmap(show, expected_turns(table, wanted)[0])
