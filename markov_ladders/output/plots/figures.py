"""matplotlib figures that take users' text as text, and a board drawn on one."""

import io
import textwrap
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter

from ..documents.blocks import Text, plain
from ..drawing import INK, Drawing
from ..words import Words

_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "markov-ladders",
    "pdf.fonttype": 42,
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
}


def to_bytes(build: Callable[[], Figure], form: str) -> bytes:
    """The same figure always gives the same bytes."""
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(form)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        buffer = io.BytesIO()
        build().savefig(buffer, format=form, dpi=150, metadata=undated)
    return buffer.getvalue()


def titled(title: Text, subtitle: Text, size: tuple[float, float] = (8, 5)) -> tuple[Figure, Axes]:
    figure = Figure(size, layout="constrained")
    axes = figure.add_subplot()
    figure.suptitle(textwrap.fill(plain(title), int(7.5 * size[0])), fontsize=14, fontweight="bold")
    axes.set_title(textwrap.fill(plain(subtitle), int(12 * size[0])), fontsize=9, color="#555555")
    return figure, axes


def local_ticks(words: Words, percent: bool = False) -> FuncFormatter:
    if percent:
        return FuncFormatter(lambda value, _: words.local(f"{100 * value:.6g}%"))
    return FuncFormatter(lambda value, _: words.local(f"{value:,.10g}"))


def board_size(drawing: Drawing, margin: float = 0) -> tuple[tuple[float, float], float]:
    """The inches for a figure of a board, and about how many points a cell then has."""
    longest = max(drawing.width, drawing.height)
    cell = min(max(8 / longest, 0.42), 1.7, 40 / longest)
    return (max(drawing.width * cell + 0.3, 6) + margin, drawing.height * cell + 1), 72 * cell


def paint(
    axes: Axes, drawing: Drawing, points: float, fills: Mapping[int, Any] | None = None
) -> None:
    """With `fills`, the cells take those colours and the snakes and ladders fade."""
    cells = [cell.points for cell in drawing.cells.values()]
    colours = [fills[square] if fills else cell.fill for square, cell in drawing.cells.items()]
    axes.add_collection(
        PolyCollection(cells, facecolors=colours, edgecolors="#9A927B", linewidths=0.6)
    )
    style: dict[str, Any] = {"alpha": 0.3 if fills else 1, "zorder": 2}
    for shape in drawing.pieces:
        style["linewidth"] = shape.width * points
        if shape.fill:
            axes.add_artist(
                Polygon(shape.points, fc=shape.fill, ec=shape.stroke or "none", **style)
            )
        else:
            x, y = zip(*shape.points, strict=True)
            axes.add_artist(Line2D(x, y, color=shape.stroke, solid_capstyle="round", **style))
    for label in drawing.labels:
        write(axes, label.x, label.y, label.text, label.size * points * 0.9, "bold")
    axes.set(
        xlim=(-0.03, drawing.width + 0.03),
        ylim=(drawing.top - drawing.height - 0.03, drawing.top + 0.03),
        aspect=1,
    )
    axes.set_axis_off()


def write(axes: Axes, x: float, y: float, text: str, size: float, weight: str = "normal") -> None:
    """Text with a white edge. The edge is a copy, so that in SVG the text stays text."""
    style: dict[str, Any] = {
        "fontsize": size,
        "fontweight": weight,
        "ha": "center",
        "va": "center_baseline",
        "in_layout": False,
    }
    edge = withStroke(linewidth=size / 4.5, foreground="white")
    axes.text(x, y, text, color="white", path_effects=[edge], zorder=3, **style)
    axes.text(x, y, text, color=INK, zorder=4, **style)
