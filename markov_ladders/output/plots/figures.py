"""matplotlib figures that take users' text as text, and a board drawn on one."""

import io
import math
import os
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ...basics.errors import InputError, LimitError, command, option, quote
from ...basics.numbers import Number, to_float
from ..documents.blocks import Text, plain
from ..drawing.shapes import INK, Drawing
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
    "legend.frameon": False,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
CHART_INCHES = 8, 5


@contextmanager
def styled() -> Iterator[None]:
    """matplotlib reads some settings when a thing is drawn, and others when it is saved."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class RepeatableFigure(Figure):
    """The same figure is always saved as the same bytes, and its text stays text."""

    def savefig(self, fname: Any, **options: Any) -> None:
        suffix = Path(fname).suffix[1:] if isinstance(fname, str | os.PathLike) else ""
        metadata = _UNDATED.get((options.get("format") or suffix).lower())
        defaults: dict[str, Any] = {"dpi": 150, "metadata": metadata}
        with styled():
            if self.get_layout_engine() is not None:
                # A layout starts from where the last one ended, so it is done once, and kept.
                self.draw_without_rendering()
                self.set_layout_engine(None)
            super().savefig(fname, **defaults | options)

    def _repr_png_(self) -> bytes:
        self.savefig(buffer := io.BytesIO(), format="png", dpi=100)
        return buffer.getvalue()


def titled(ax: Axes | None, title: Text, subtitle: Text, size: tuple[float, float]) -> Axes:
    """The user's axes, or else those of a new figure of this size in inches."""
    if not (ax is None or isinstance(ax, Axes)):
        remedy = "Give one from pyplot.subplots(), or leave it out."
        raise InputError(f"{option('ax', python=quote(ax))} is not a matplotlib Axes. {remedy}")
    axes = ax or RepeatableFigure(size, layout="constrained").add_subplot()
    width = size[0] if ax is None else inches(ax)[0]
    heading = textwrap.fill(plain(title), max(int(7.5 * width), 20))
    below = textwrap.fill(plain(subtitle), max(int(12 * width), 30))
    axes.set_title(below, fontsize=9, color="#555555")
    style: dict[str, Any] = {"fontsize": 14, "fontweight": "bold"}
    if ax is None:
        axes.figure.suptitle(heading, **style)
    else:
        style |= {
            "xycoords": axes.title,
            "textcoords": "offset points",
            "ha": "center",
            "va": "bottom",
        }
        axes.annotate(heading, (0.5, 1), (0, 4), **style)
    return axes


def figure_of(axes: Axes) -> Figure:
    figure = axes.figure.figure  # The first may be a subfigure.
    assert isinstance(figure, Figure)
    return figure


def inches(axes: Axes) -> tuple[float, float]:
    box = axes.get_position(original=True).transformed(axes.figure.transSubfigure)
    return box.width / axes.figure.dpi, box.height / axes.figure.dpi


def finite(value: Number | int) -> float:
    if math.isinf(nearest := to_float(value)):
        remedy = f"Use {command('turns', 'length()')} to see them."
        raise LimitError(f"these numbers are too large for an axis. {remedy}")
    return nearest


def chart(axes: Axes, across: Text, up: Text, words: Words) -> Axes:
    """Axes with whole numbers across, and chances up."""
    axes.set(xlabel=plain(across), ylabel=plain(up))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(local_ticks(words))
    axes.yaxis.set_major_formatter(local_ticks(words, percent=True))
    axes.grid(axis="y", color="#E4E4E4")
    axes.set_axisbelow(True)
    return axes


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
