"""`markov-ladders plot`."""

from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Language, Players, Starts, Transpose, Unit, option
from ..streams import Destination


@command(
    "milton-bradley -o board.pdf", "ular-tangga --kind heatmap --after 10 --lang id -o peluang.png"
)
def plot(
    game: GameOptions,
    board: BoardName = None,
    kind: Annotated[
        str,
        option("--kind", "KIND", "board (default), length, cdf, heatmap, matrix, graph or odds."),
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
        str | None, option("--step", "STEP", "For a matrix or a graph: turn (default) or roll.")
    ] = None,
    transpose: Transpose = False,
    lang: Language = "en",
) -> None:
    """One picture."""
    path = f"{kind.strip().lower()}.png" if output is None else output
    destination = Destination(path, game.files(board))
    destination.picture_format  # noqa: B018  An unknown suffix is refused before any work is done.
    figure = game.load(board).plot(
        kind,
        show=show,
        after=after,
        players=players,
        start=origin,
        unit=unit,
        step=step,
        transpose=transpose,
        lang=lang,
    )
    destination.write_figure(figure)
