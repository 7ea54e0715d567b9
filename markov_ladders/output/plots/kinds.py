"""Each kind of picture."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, ListedColormap, Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...basics.errors import LimitError
from ...basics.numbers import Infinite, Number, to_float
from ...basics.text import visible
from ...queries.comparison import Compared
from ...queries.compiled import CompiledGame
from ...queries.listing import Bin
from ...queries.matrix import Matrix
from ...queries.summaries import LengthSummary, OddsSummary
from ...verification.verdict import Verdict
from ..documents.blocks import Text, plain
from ..documents.games import drawing, rules_in_words, title
from ..drawing import BLUE, GREEN, INK, ORANGE, RED, SKY, centre, grid_columns
from ..words import Words
from .figures import board_size, local_ticks, paint, titled, write
from .state_graph import LABELLED_STATES, StateGraph, short_chance

GRAPH_STATES = 420


def _finite(value: Number | int) -> float:
    if math.isinf(nearest := to_float(value)):
        raise LimitError("these numbers are too large for an axis. Use `turns` to see them.")
    return nearest


def _part_of(name: str, low: float, high: float) -> Colormap:
    return ListedColormap(colormaps[name](np.linspace(low, high, 256)))


class Plots:
    """Pictures of one game. Each says which board and which rules it shows."""

    def __init__(self, compiled: CompiledGame, words: Words) -> None:
        self._compiled, self._words = compiled, words

    def _titled(
        self, key: str, size: tuple[float, float], **values: "Text | int"
    ) -> tuple[Figure, Axes]:
        words, compiled = self._words, self._compiled
        key = key if "." in key else f"plot.{key}"
        heading = words(key, name=title(compiled.board, words), **values)
        return titled(heading, rules_in_words(compiled.rules, words), size)

    def _chart(
        self, key: str, across: Text, up: Text, **values: "Text | int"
    ) -> tuple[Figure, Axes]:
        figure, axes = self._titled(key, (8, 5), **values)
        axes.set(xlabel=plain(across), ylabel=plain(up))
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(local_ticks(self._words))
        axes.yaxis.set_major_formatter(local_ticks(self._words, percent=True))
        axes.grid(axis="y")
        return figure, axes

    def _span(self, it: LengthSummary) -> Text:
        return self._words(
            "plot.length_in", unit=self._words(f"unit.{it.unit}"), count=len(it.start)
        )

    def board(self) -> Figure:
        compiled = self._compiled
        drawn = drawing(compiled.board, self._words, compiled.rules.start, compiled.declined)
        size, points = board_size(drawn)
        figure, axes = self._titled("board", size)
        paint(axes, drawn, points)
        return figure

    def heatmap(self, key: str, values: Sequence[Number], **about: int) -> Figure:
        """Squares where no piece rests are left white, and infinite ones grey."""
        compiled, words = self._compiled, self._words
        drawn = drawing(compiled.board, words, compiled.rules.start, compiled.declined)
        size, points = board_size(drawn, margin=1.2)
        figure, axes = self._titled(key, size, **about)
        passed = {at for at in compiled.played.jumps if key == "turns-left" or not values[at]}
        passed.discard(compiled.rules.start)
        shown = {square: values[square] for square in drawn.cells if square not in passed}
        finite = [_finite(it) for it in shown.values() if not isinstance(it, Infinite)]
        most = max(finite, default=1) or 1
        norm = PowerNorm(0.5, 0, most) if key == "position" else Normalize(0, most)
        scale = ScalarMappable(norm, _part_of("YlGnBu", 0, 0.75))
        fills = {
            at: "#BBBBBB" if isinstance(it, Infinite) else scale.to_rgba(np.array(float(it)))
            for at, it in shown.items()
        }
        numbered = drawn._replace(labels=[it for it in drawn.labels if it.text.isdigit()])
        paint(axes, numbered, points, dict.fromkeys(drawn.cells, "white") | fills)
        for square, value in shown.items() if len(shown) <= 450 else ():
            at = centre(square, grid_columns(compiled.board))
            text = self._brief(value, percent=key == "position")
            write(axes, at.real, at.imag - 0.15, text, 0.24 * points)
        ticks = local_ticks(words, percent=key == "position")
        figure.colorbar(
            scale, ax=axes, shrink=0.7, label=words.plain(f"plot.{key}_scale"), format=ticks
        )
        return figure

    def _brief(self, value: Number, percent: bool) -> str:
        if isinstance(value, Infinite):
            return "∞"
        if 0 < value < 0.001 or (value == 0 and value.error):
            return self._words.local("<0.1%" if percent else "<0.001")
        if percent:
            return self._words.percent(value, 2)
        return self._words.decimal(value, 3 if value >= 1 else 2)

    def _bars(self, axes: Axes, bins: Sequence[Bin]) -> None:
        width = _finite(bins[0].high - bins[0].low + 1)
        middles = [_finite(it.low + it.high) / 2 for it in bins]
        chances = [float(it.chance) for it in bins]
        axes.bar(middles, chances, width * (0.85 if len(bins) < 80 else 1), color=SKY)

    def length(self, it: LengthSummary) -> Figure:
        words = self._words
        width = it.bins[0].high - it.bins[0].low + 1 if it.bins else 1
        up = words("plot.chance_per", count=width, width=words.local(f"{_finite(width):,.10g}"))
        figure, axes = self._chart("length", self._span(it), up)
        if not it.bins or it.mean_if_finished is None:
            return self._empty(figure, axes)
        self._bars(axes, it.bins)
        key = "plot.mean_if_finished" if isinstance(it.mean, Infinite) else "plot.mean"
        label = words.plain(key, value=words.decimal(it.mean_if_finished, 5))
        axes.axvline(_finite(it.mean_if_finished), color=RED, label=label)
        if median := it.quantiles["0.5"]:
            label = words.plain("plot.median", value=words.grouped(median))
            axes.axvline(_finite(median), color=INK, linestyle="--", label=label)
        axes.legend()
        return figure

    def _empty(self, figure: Figure, axes: Axes) -> Figure:
        axes.text(0.5, 0.5, self._words.plain("plot.never"), ha="center", transform=axes.transAxes)
        return figure

    def cdf(self, it: LengthSummary) -> Figure:
        words, rows = self._words, it.table
        figure, axes = self._chart("cdf", self._span(it), words("plot.chance_by"))
        times = [0.0, *(_finite(row.n) for row in rows)]
        chances = [0.0, *(float(row.within) for row in rows)]
        axes.step(times, chances, where="post", color=BLUE, linewidth=2)
        for share in ("0.5", "0.9"):
            if time := it.quantiles[share]:
                at = _finite(time), float(share)
                axes.plot(
                    [0, at[0], at[0]], [at[1], at[1], 0], color=INK, linestyle=":", linewidth=1
                )
                note = words.plain(
                    "plot.quantile", percent=round(100 * at[1]), value=words.grouped(time)
                )
                axes.annotate(note, at, xytext=(8, -14), textcoords="offset points")
        axes.set(xlim=(0, None), ylim=(0, 1.02))
        return figure

    def odds(self, it: OddsSummary) -> Figure:
        words, seats = self._words, range(1, len(it.win) + 1)
        figure, axes = self._chart(
            "odds", words("plot.seat"), words("plot.chance_to_win"), players=len(seats)
        )
        bars = axes.bar(seats, [float(chance) for chance in it.win], 0.7, color=BLUE)
        axes.bar_label(
            bars,
            [words.percent(chance) for chance in it.win],
            label_type="center",
            color="white",
            fontweight="bold",
        )
        axes.axhline(1 / len(seats), color=ORANGE, linestyle="--", label=words.plain("plot.fair"))
        axes.set(xticks=seats, ylim=(0, 1.2 * max(*map(float, it.win), 1 / len(seats))))
        axes.legend(loc="upper right")
        return figure

    def matrix(self, matrix: Matrix) -> Figure:
        words, count = self._words, len(matrix.states)
        figure, axes = self._titled("matrix", (8.5, 8), step=words(f"matrix.{matrix.step}"))
        image = axes.imshow(
            np.ma.masked_equal(matrix.to_numpy(), 0),
            cmap=_part_of("Blues", 0.1, 1),
            norm=PowerNorm(0.5, 0, 1),
            interpolation="nearest",
        )
        ticks = range(0, count, -(-count // 20))
        labels = [matrix.states[tick] for tick in ticks]
        across, down = ("from", "to") if matrix._transposed else ("to", "from")
        axes.set(xlabel=words.plain(f"plot.{across}"), ylabel=words.plain(f"plot.{down}"))
        axes.set_xticks(ticks, labels, rotation=90 if max(map(len, labels)) > 2 else 0)
        axes.set_yticks(ticks, labels)
        axes.spines[:].set_visible(True)
        for row, column, chance in matrix.entries() if count <= LABELLED_STATES else ():
            write(axes, column, row, short_chance(chance, words), min(95 / count, 14))
        figure.colorbar(
            image,
            shrink=0.75,
            label=words.plain("plot.chance"),
            format=local_ticks(words, percent=True),
        )
        return figure

    def graph(self, matrix: Matrix) -> Figure:
        words, count = self._words, len(matrix.states)
        if count > GRAPH_STATES:
            raise LimitError(
                f"a graph is limited to {GRAPH_STATES} states, and this has {count:,}. "
                "Use --kind matrix."
            )
        inches = 8 if count <= 100 else 14
        figure, axes = self._titled(
            "graph", (inches, inches + 0.8), step=words(f"matrix.{matrix.step}")
        )
        complete = StateGraph(axes, matrix, words, inches).draw()
        for colour, key in ((BLUE, "forward"), (RED, "back")):
            axes.plot([], [], color=colour, label=words.plain(f"plot.{key}"))
        figure.legend(
            loc="outside lower center",
            ncols=2,
            title=None if complete else words.plain("plot.faint"),
        )
        return figure

    def sample(self, verdict: Verdict) -> Figure:
        """The sample as bars, under the exact distribution as a line."""
        words, expected = self._words, np.array(verdict.expected_shares)
        across = words("plot.length_in", unit=words(f"unit.{verdict.unit}"), count=verdict.players)
        finished = {int(n): games for n, games in verdict.lengths.items() if n < math.inf}
        end = int(np.searchsorted(expected.cumsum(), 0.999)) + 2
        width = -(-end // int(min(max(math.sqrt(sum(finished.values())) * 1.5, 12), 250)))
        figure, axes = self._chart(
            "answers.plot.sample", across, words("plot.chance_per", count=width, width=width)
        )
        edges = np.arange(0, end + 2 * width, width) - 0.5
        seen, _ = np.histogram(
            np.array(list(finished), float), edges, weights=np.array(list(finished.values()), float)
        )
        exact, _ = np.histogram(np.arange(len(expected)), edges, weights=expected)
        label = words.plain("answers.plot.simulated", games=words.grouped(verdict.games))
        axes.stairs(
            seen / sum(finished.values()), edges, fill=True, color=ORANGE, alpha=0.7, label=label
        )
        axes.stairs(exact, edges, color=BLUE, linewidth=2, label=words.plain("answers.plot.exact"))
        axes.legend()
        return figure

    def comparison(self, rows: Sequence[Compared]) -> Figure:
        words = self._words
        figure, axes = titled(
            words("answers.plot.comparison"),
            words("answers.plot.comparison_note"),
            (8, min(1.8 + 0.3 * len(rows), 40)),
        )
        means = [row.summary.mean for row in rows]
        bars = axes.barh(
            range(len(rows)),
            [0 if isinstance(it, Infinite) else _finite(it) for it in means],
            color=[GREEN if row.best else SKY for row in rows],
        )
        marks = [f"  {words.phrase('label.best')}" if row.best else "" for row in rows]
        axes.bar_label(
            bars,
            [words.decimal(it, 4) + mark for it, mark in zip(means, marks, strict=True)],
            padding=4,
        )
        axes.set_yticks(range(len(rows)), [visible(row.label[:60]) for row in rows])
        axes.set(
            xlabel=words.plain("label.mean_in", unit=rows[0].summary.unit),
            ylim=(len(rows) - 0.4, -0.6),
        )
        axes.margins(x=0.22)
        return figure
