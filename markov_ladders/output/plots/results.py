"""The pictures of results: a verdict's sample, and a comparison of games."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...basics.errors import InputError
from ...basics.numbers import Infinite
from ...basics.text import visible
from ...queries.comparison import Comparison
from ...verification.verdict import Verdict
from ..drawing.shapes import BLUE, GREEN, ORANGE, SKY
from ..words import Words
from .figures import figure_of, finite, local_ticks, styled
from .frames import Frame
from .games import GamePlots


def of_result(result: Verdict | Comparison, words: Words, ax: Axes | None = None) -> Figure:
    frame = Frame.of(ax)
    with styled(frame.text_points):
        if isinstance(result, Verdict):
            return figure_of(_sample(result, words, frame))
        return figure_of(_comparison(result, words, frame))


def _sample(verdict: Verdict, words: Words, frame: Frame) -> Axes:
    """The sample as bars, under the exact distribution as a line."""
    expected = np.array(verdict.expected_shares)
    finished = {int(n): games for n, games in verdict.lengths.items() if n < math.inf}
    if not (finished and len(expected)):
        raise InputError(
            "there is nothing to draw: a picture needs the length of each finished game, and "
            "these results have none. Give a list of lengths, or leave out the picture."
        )
    games = sum(finished.values())
    end = int(np.searchsorted(expected.cumsum(), 0.999)) + 2
    width = -(-end // int(min(max(math.sqrt(games) * 1.5, 12), 250)))
    plots = GamePlots(verdict.subject, words, frame)
    up = words("plot.chance_per", count=width, width=width)
    axes = plots.chart("sample", plots.length_in(verdict.unit), up)
    edges = np.arange(0, end + 2 * width, width) - 0.5
    counts = np.array(list(finished.values()), float)
    seen, _ = np.histogram(np.array(list(finished), float), edges, weights=counts)
    exact, _ = np.histogram(np.arange(len(expected)), edges, weights=expected)
    label = words.plain("plot.simulated", games=words.grouped(verdict.games))
    axes.stairs(seen / games, edges, fill=True, color=ORANGE, alpha=0.7, label=label)
    axes.stairs(exact, edges, color=BLUE, linewidth=2, label=words.plain("plot.exact"))
    axes.legend()
    return axes


def _comparison(comparison: Comparison, words: Words, frame: Frame) -> Axes:
    rows = comparison.rows
    means = [row.length.mean for row in rows]
    lengths = [0 if isinstance(mean, Infinite) else finite(mean) for mean in means]
    size = 7.8, min(1.2 + 0.3 * len(rows), 40)
    axes = frame.axes(words("plot.comparison"), words("plot.comparison_note"), size)
    bars = axes.barh(range(len(rows)), lengths, color=[GREEN if row.best else SKY for row in rows])
    best = f"  {words.phrase('plot.best')}"
    axes.bar_label(
        bars, [words.decimal(row.length.mean, 4) + best * row.best for row in rows], padding=4
    )
    axes.set_yticks(range(len(rows)), [visible(row.label[:60]) for row in rows])
    axes.set_xlabel(words.plain("plot.mean_in", unit=words.unit(rows[0].length.unit)))
    axes.xaxis.set_major_formatter(local_ticks(words))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.margins(x=0.22)
    return axes
