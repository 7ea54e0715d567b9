"""A chain drawn as states on a ring, in the order of the board. A darker arrow is likelier."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from ...basics.numbers import Exact
from ...queries.matrix import Matrix
from ..drawing.shapes import BLUE, INK, ORANGE, RED, YELLOW
from ..words import Words
from .figures import write

LABELLED_STATES = 16
LABELLED_ARROWS = 70
FAINTEST = 0.01  # on a crowded ring, rarer steps are not drawn


def short_chance(chance: Exact, words: Words) -> str:
    return str(chance) if len(str(chance)) <= 7 else f"≈{words.decimal(chance, 2)}"


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


class StateGraph:
    def __init__(self, axes: Axes, matrix: Matrix, words: Words, inches: float) -> None:
        self._axes, self._matrix, self._words, self._inches = axes, matrix, words, inches
        count = len(matrix.states)
        self._roomy, self._radius = count <= LABELLED_STATES, min(0.1, 2.7 / count)
        self._places: list[complex] = (-np.exp(-2j * np.pi * np.arange(count) / count)).tolist()
        self._discs = [self._disc(index) for index in range(count)]

    def draw(self) -> bool:
        """Draw the arrows, and tell whether that was all of them."""
        entries = list(self._matrix.entries())
        shown = [entry for entry in entries if self._roomy or entry[2] >= FAINTEST]
        for row, column, chance in shown:
            middle = self._arrow(row, column, float(chance))
            if self._roomy and len(shown) <= LABELLED_ARROWS:
                size = 11 if len(shown) < 40 else 8
                write(self._axes, *_xy(middle), short_chance(chance, self._words), size)
        reach = 1.04 + 2.6 * self._radius
        self._axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect=1)
        self._axes.set_axis_off()
        return len(shown) == len(entries)

    def _disc(self, index: int) -> Circle:
        state, at = self._matrix.row_states[index], _xy(self._places[index])
        colour = YELLOW if state.label == self._matrix.start else "white"
        disc = Circle(at, self._radius, fc=ORANGE if state.absorbing else colour, ec=INK, zorder=3)
        size = self._radius * self._inches * 52 / max(len(state.label), 2.2)
        self._axes.add_patch(disc)
        self._axes.text(*at, state.label, ha="center", va="center_baseline", size=size, zorder=4)
        return disc

    def _arrow(self, row: int, column: int, chance: float) -> complex:
        """Draw one step, and return where its label belongs."""
        states, tail, head = self._matrix.row_states, self._places[row], self._places[column]
        style: dict[str, Any] = {
            "color": BLUE if states[column].square >= states[row].square else RED,
            "alpha": min(0.25 + 1.5 * chance, 1),
            "linewidth": 1.3 if self._roomy else 0.6,
        }
        if row == column:
            centre = _xy(tail * (1 + 1.45 * self._radius))
            self._axes.add_patch(Circle(centre, 0.75 * self._radius, fill=False, **style))
            return tail * (1 + 2.2 * self._radius)
        inward = 1 if (tail.conjugate() * head).imag < 0 else -1
        bend = 0.12 if self._roomy else 0.9 * inward * (1 - abs(head - tail) / 2)
        style |= {"patchA": self._discs[row], "patchB": self._discs[column], "in_layout": False}
        style |= {"arrowstyle": "-|>", "mutation_scale": 14 if self._roomy else 6}
        style |= {"connectionstyle": f"arc3,rad={bend}", "shrinkA": 0, "shrinkB": 0}
        self._axes.add_artist(FancyArrowPatch(_xy(tail), _xy(head), **style))
        return tail + (head - tail) * (0.4 - 0.48j * bend)
