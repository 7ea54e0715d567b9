"""Each kind of picture of a game."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, ListedColormap, Normalize, PowerNorm

from ...basics.errors import LimitError, option
from ...basics.numbers import Infinite, Number
from ...queries.compiled import Subject
from ...queries.length import LengthSummary
from ...queries.listing import Bin
from ...queries.matrix import Matrix
from ..documents.blocks import Text, joined
from ..documents.board_pictures import drawing
from ..documents.games import preamble, title
from ..documents.rules import rules_in_words
from ..drawing import Drawing, centre, grid_columns
from ..drawing.shapes import BLUE, INK, ORANGE, RED, SKY
from ..words import Words
from .figures import (
    CHART_INCHES,
    board_size,
    chart,
    finite,
    inches,
    local_ticks,
    paint,
    titled,
    write,
)
from .state_graph import LABELLED_STATES, StateGraph, short_chance

LABELLED_SQUARES = 450
GRAPH_STATES = 420


def _part_of(name: str, low: float, high: float) -> Colormap:
    return ListedColormap(colormaps[name](np.linspace(low, high, 256)))


class Plots:
    """Pictures of one game, on `ax` or else on a new figure. Each says what it assumed."""

    def __init__(self, subject: Subject, words: Words, ax: Axes | None = None) -> None:
        self._subject, self._words, self._ax = subject, words, ax

    def _titled(self, key: str, size: tuple[float, float], **values: "Text | int") -> Axes:
        words, compiled = self._words, self._subject.game
        heading = words(f"plot.{key}", name=title(compiled.board, words), **values)
        assumed = [rules_in_words(compiled.rules, words)]
        if key != "board":
            assumed += [line.text for line in preamble(self._subject, words)][1:]
        return titled(self._ax, heading, joined(assumed), size)

    def chart(self, key: str, across: Text, up: Text, **values: "Text | int") -> Axes:
        return chart(self._titled(key, CHART_INCHES, **values), across, up, self._words)

    def length_in(self, unit: str) -> Text:
        words = self._words
        return words("plot.length_in", unit=words.unit(unit), count=len(self._subject.starts))

    def _for_board(self, key: str, margin: float = 0, **values: int) -> tuple[Axes, Drawing, float]:
        """The axes, the board's drawing, and the points in a cell."""
        compiled, starts = self._subject
        drawn = drawing(compiled.board, self._words, starts[0], compiled.declined, compiled.rules)
        size, points = board_size(drawn, margin)
        axes = self._titled(key, size, **values)
        if self._ax is not None:
            width, height = inches(axes)
            points = 72 * min(width * (0.8 if margin else 1) / drawn.width, height / drawn.height)
        return axes, drawn, points

    def board(self) -> Axes:
        axes, drawn, points = self._for_board("board")
        paint(axes, drawn, points)
        return axes

    def heatmap(
        self, key: str, values: Sequence[Number], passed: Collection[int], **about: int
    ) -> Axes:
        """Squares that a piece only `passed` over are left white, and infinite ones grey."""
        compiled, words, is_chance = self._subject.game, self._words, key == "position"
        axes, drawn, points = self._for_board(key, margin=1.2, **about)
        shown = {square: values[square] for square in drawn.cells if square not in passed}
        numbers = {
            at: finite(value) for at, value in shown.items() if not isinstance(value, Infinite)
        }
        most = max(numbers.values(), default=1) or 1
        norm = PowerNorm(0.5, 0, most) if is_chance else Normalize(0, most)
        scale = ScalarMappable(norm, _part_of("YlGnBu", 0, 0.75))
        colours = {at: scale.to_rgba(np.array(number)) for at, number in numbers.items()}
        fills = {at: colours.get(at, "#BBBBBB" if at in shown else "white") for at in drawn.cells}
        numbered = drawn._replace(labels=[label for label in drawn.labels if label.text.isdigit()])
        paint(axes, numbered, points, fills)
        for square, value in shown.items() if len(shown) <= LABELLED_SQUARES else ():
            at = centre(square, grid_columns(compiled.board))
            write(axes, at.real, at.imag - 0.15, self._brief(value, is_chance), 0.24 * points)
        is_shielded = key == "turns-left" and compiled.rules.shields
        label = words.plain("plot.shielded_scale" if is_shielded else f"plot.{key}_scale")
        ticks = local_ticks(words, percent=is_chance)
        axes.figure.colorbar(scale, ax=axes, shrink=0.7, label=label, format=ticks)
        return axes

    def _brief(self, value: Number, percent: bool) -> str:
        if isinstance(value, Infinite):
            return "∞"
        if 0 < value < 0.001 or (value == 0 and value.error):
            return self._words.local("<0.1%" if percent else "<0.001")
        if percent:
            return self._words.percent(value, 2)
        return self._words.decimal(value, 3 if value >= 1 else 2)

    def _bars(self, axes: Axes, bins: Sequence[Bin]) -> None:
        width = finite(bins[0].high - bins[0].low + 1)
        middles = [finite(bar.low + bar.high) / 2 for bar in bins]
        chances = [float(bar.chance) for bar in bins]
        axes.bar(middles, chances, width * (0.85 if len(bins) < 80 else 1), color=SKY)

    def length(self, summary: LengthSummary) -> Axes:
        words = self._words
        width = summary.bins[0].high - summary.bins[0].low + 1 if summary.bins else 1
        up = words("plot.chance_per", count=width, width=words.local(f"{finite(width):,.10g}"))
        axes = self.chart("length", self.length_in(summary.unit), up)
        if not summary.bins or summary.mean_if_finished is None:
            return self._empty(axes)
        self._bars(axes, summary.bins)
        key = "plot.mean_if_finished" if isinstance(summary.mean, Infinite) else "plot.mean"
        label = words.plain(key, value=words.decimal(summary.mean_if_finished, 5))
        axes.axvline(finite(summary.mean_if_finished), color=RED, label=label)
        if median := summary.quantiles["0.5"]:
            label = words.plain("plot.median", value=words.grouped(median))
            axes.axvline(finite(median), color=INK, linestyle="--", label=label)
        axes.legend()
        return axes

    def _empty(self, axes: Axes) -> Axes:
        axes.text(0.5, 0.5, self._words.plain("plot.never"), ha="center", transform=axes.transAxes)
        return axes

    def cdf(self, summary: LengthSummary) -> Axes:
        words, rows = self._words, summary.table
        axes = self.chart("cdf", self.length_in(summary.unit), words("plot.chance_by"))
        times = [0.0, *(finite(row.n) for row in rows)]
        chances = [0.0, *(float(row.within) for row in rows)]
        axes.step(times, chances, where="post", color=BLUE, linewidth=2)
        for share in ("0.5", "0.9"):
            if time := summary.quantiles[share]:
                at = finite(time), float(share)
                axes.plot(
                    [0, at[0], at[0]], [at[1], at[1], 0], color=INK, linestyle=":", linewidth=1
                )
                note = words.plain(
                    "plot.quantile", percent=round(100 * at[1]), value=words.grouped(time)
                )
                axes.annotate(note, at, xytext=(8, -14), textcoords="offset points")
        axes.set(xlim=(0, None), ylim=(0, 1.02))
        return axes

    def odds(self, win: Sequence[Number]) -> Axes:
        words, seats = self._words, range(1, len(win) + 1)
        axes = self.chart(
            "odds", words("plot.seat"), words("plot.chance_to_win"), players=len(seats)
        )
        bars = axes.bar(seats, [float(chance) for chance in win], 0.7, color=BLUE)
        axes.bar_label(
            bars,
            [words.percent(chance) for chance in win],
            label_type="center",
            color="white",
            fontweight="bold",
        )
        share = sum(map(float, win)) / len(seats)  # Some games may have no winner.
        axes.axhline(share, color=ORANGE, linestyle="--", label=words.plain("plot.fair"))
        axes.set(xticks=seats, ylim=(0, 1.2 * max(*map(float, win), 1 / len(seats))))
        axes.legend(loc="upper right")
        return axes

    def matrix(self, matrix: Matrix) -> Axes:
        words, count = self._words, len(matrix.states)
        axes = self._titled("matrix", (8.5, 8), step=words(f"matrix.{matrix.step}"))
        image = axes.imshow(
            np.ma.masked_equal(matrix.to_numpy(), 0),
            cmap=_part_of("Blues", 0.1, 1),
            norm=PowerNorm(0.5, 0, 1),
            interpolation="nearest",
        )
        ticks = range(0, count, -(-count // 20))
        labels = [matrix.states[tick] for tick in ticks]
        across, down = ("from", "to") if matrix.form.transposed else ("to", "from")
        axes.set(xlabel=words.plain(f"plot.{across}"), ylabel=words.plain(f"plot.{down}"))
        axes.set_xticks(ticks, labels, rotation=90 if max(map(len, labels)) > 2 else 0)
        axes.set_yticks(ticks, labels)
        axes.spines[:].set_visible(True)
        for row, column, chance in matrix.entries() if count <= LABELLED_STATES else ():
            write(axes, column, row, short_chance(chance, words), min(95 / count, 14))
        axes.figure.colorbar(
            image,
            ax=axes,
            shrink=0.75,
            label=words.plain("plot.chance"),
            format=local_ticks(words, percent=True),
        )
        return axes

    def graph(self, matrix: Matrix) -> Axes:
        words, count = self._words, len(matrix.states)
        if count > GRAPH_STATES:
            raise LimitError(
                f"a graph is limited to {GRAPH_STATES} states, and this has {count:,}. "
                f"Use {option('kind', 'matrix')}."
            )
        side = 8 if count <= 100 else 14
        axes = self._titled("graph", (side, side + 0.8), step=words(f"matrix.{matrix.step}"))
        side_inches = side if self._ax is None else min(inches(axes))
        complete = StateGraph(axes, matrix, words, side_inches).draw()
        for colour, key in ((BLUE, "forward"), (RED, "back")):
            axes.plot([], [], color=colour, label=words.plain(f"plot.{key}"))
        axes.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            ncols=2,
            title=None if complete else words.plain("plot.faint"),
        )
        return axes
