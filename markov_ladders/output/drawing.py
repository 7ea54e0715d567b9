"""A board as shapes, which SVG, TikZ and matplotlib each draw. A cell is 1 wide, and y is up."""

import cmath
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..basics import limits
from ..basics.errors import LimitError
from ..spec.board import Board

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, SKY, GREEN = "#0072B2", "#56B4E9", "#009E73"
ORANGE, RED, PINK = "#E69F00", "#D55E00", "#CC79A7"
INK, WOOD, DECLINED = "#222222", "#8A5A1E", "#B5B5B5"
CELLS, SPECIAL = ("#FFFDF6", "#F1E9D2"), "#FBE38E"


class Shape(NamedTuple):
    """A polygon if it has a fill, and otherwise a line."""

    points: Sequence[tuple[float, float]]
    fill: str = ""
    stroke: str = ""
    width: float = 0.015


class Label(NamedTuple):
    x: float
    y: float
    text: str
    size: float


class Mark(NamedTuple):
    """What stands on a special square: the name of one of the `SYMBOLS`, and a few words."""

    symbol: str
    label: str


class Drawing(NamedTuple):
    title: str
    width: int
    top: int
    height: int  # one more than `top` if square 0 is drawn, below square 1
    cells: dict[int, Shape]
    pieces: list[Shape]
    labels: list[Label]


def grid_columns(board: Board) -> int:
    return min(board.columns, board.squares)


def centre(square: int, columns: int) -> complex:
    """Rows run in alternating directions, from the bottom left.

    >>> centre(1, 10), centre(11, 10)
    ((0.5+0.5j), (9.5+1.5j))
    """
    row, column = divmod(square - 1, columns)
    return complex(columns - 0.5 - column if row % 2 else column + 0.5, row + 0.5)


def _shape(
    points: Sequence[complex], fill: str = "", stroke: str = "", width: float = 0.015
) -> Shape:
    return Shape([(point.real, point.imag) for point in points], fill, stroke, width)


def _oval(at: complex, long: float, wide: float, along: complex = 1) -> list[complex]:
    angles = (k * math.pi / 10 for k in range(20))
    return [at + along * complex(long * math.cos(a), wide * math.sin(a)) for a in angles]


def check_size(board: Board) -> None:
    if board.squares > limits.PICTURE_SQUARES:
        raise LimitError(
            f"a picture is limited to {limits.PICTURE_SQUARES:,} squares, and this board has "
            f"{board.squares:,}. Use a smaller board."
        )


def draw(
    board: Board,
    title: str,
    captions: Mapping[int, str],
    marks: Mapping[int, Mark],
    first: int,
    declined: Sequence[int] = (),
) -> Drawing:
    """Squares from `first`, which is 0 or 1. `captions` name the start and the finish."""
    check_size(board)
    columns = grid_columns(board)
    rows = -(-board.squares // columns)
    cells, labels, pieces = {}, [], list[Shape]()
    for square in range(first, board.squares + 1):
        at = centre(square, columns)
        corners = [at + corner / 2 for corner in (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)]
        caption, mark = captions.get(square), marks.get(square)
        cells[square] = _shape(corners, SPECIAL if caption else CELLS[square % 2], "#9A927B")
        size = 0.25 if columns <= 12 else 0.3
        inset = 0.34 * size * len(str(square))
        labels.append(Label(at.real - 0.44 + inset, at.imag + 0.32, str(square), size))
        if mark:
            pieces += SYMBOLS[mark.symbol](at)
            labels.append(_fitted(at - 0.34j, mark.label, 0.22, 1.45))
        if caption and mark:
            labels.append(_fitted(at + 0.22 + 0.34j, caption, 0.15, 0.7))
        elif caption:
            labels.append(_fitted(at - 0.34j, caption, 0.19, 1.3))
    for foot, top in board.ladders.items():
        colour = DECLINED if foot in declined else WOOD
        pieces += _ladder(centre(foot, columns), centre(top, columns), colour)
    for index, (head, tail) in enumerate(board.snakes.items()):
        colour = (GREEN, RED, BLUE, PINK)[index % 4]
        pieces += _snake(centre(head, columns), centre(tail, columns), colour, (-1) ** index)
    return Drawing(title, columns, rows, rows + 1 - first, cells, pieces, labels)


def _fitted(at: complex, text: str, size: float, room: float) -> Label:
    return Label(at.real, at.imag, text, min(size, room / len(text)))


def _disc(at: complex, colour: str, ink: str, *lines: Sequence[complex]) -> Iterator[Shape]:
    yield _shape(_oval(at, 0.2, 0.2), colour)
    for line in lines:
        yield _shape([at + point for point in line], stroke=ink, width=0.045)


def _card(at: complex) -> Iterator[Shape]:
    corners = (-0.13 - 0.17j, 0.13 - 0.17j, 0.13 + 0.17j, -0.13 + 0.17j)
    for turn, colour in ((0.3, PINK), (-0.15, "#FFFFFF")):
        points = [at - turn / 6 + corner * cmath.rect(1, turn) for corner in corners]
        yield _shape(points, colour, INK)
    yield _shape([at + 0.025 + tip for tip in (0.1j, 0.07, -0.1j, -0.07)], PINK)


_PLUS, _CROSS = (
    ((-0.1, 0.1), (-0.1j, 0.1j)),
    ((-0.08 - 0.08j, 0.08 + 0.08j), (-0.08 + 0.08j, 0.08 - 0.08j)),
)
_ARROW = (-0.11, 0.11), (0.03 + 0.08j, 0.11, 0.03 - 0.08j)
_PAUSE = (-0.055 - 0.09j, -0.055 + 0.09j), (0.055 - 0.09j, 0.055 + 0.09j)
_LOOP = (
    [cmath.rect(0.11, k * math.pi / 8) for k in range(4, 18)],
    (0.06 + 0.16j, 0.11j, 0.04 + 0.04j),
)
SYMBOLS: dict[str, Callable[[complex], Iterator[Shape]]] = {
    "trap": lambda at: _disc(at, INK, "#FFFFFF", *_CROSS),
    "miss": lambda at: _disc(at, SKY, INK, *_PAUSE),
    "again": lambda at: _disc(at, ORANGE, INK, *_LOOP),
    "forward": lambda at: _disc(at, GREEN, "#FFFFFF", *_PLUS),
    "back": lambda at: _disc(at, RED, "#FFFFFF", _PLUS[0]),
    "to": lambda at: _disc(at, BLUE, "#FFFFFF", *_ARROW),
    "card": _card,
    "other": lambda at: _disc(at, PINK, INK),
}


def _ladder(foot: complex, top: complex, colour: str) -> Iterator[Shape]:
    foot, top = foot - 0.06j, top - 0.06j
    across = 0.12j * (top - foot) / abs(top - foot)
    rungs = max(round(abs(top - foot) / 0.26), 2)
    for rung in range(rungs):
        at = foot + (top - foot) * (rung + 0.5) / rungs
        yield _shape([at - across, at + across], stroke=colour, width=0.04)
    for side in (across, -across):
        yield _shape([foot + side, top + side], stroke=colour, width=0.055)


def _snake(head: complex, tail: complex, colour: str, hand: int) -> Iterator[Shape]:
    """A wave from head to tail that tapers, with spots, a head, eyes and a forked tongue."""
    head, tail = head - 0.06j, tail - 0.06j
    length = abs(tail - head)
    bends = max(round(length / 0.9), 2)
    sway, count = hand * min(0.1 * length, 0.2) * 1j * (tail - head) / length, 10 * bends
    spine = [
        head + (tail - head) * k / count + sway * math.sin(math.pi * bends * k / count)
        for k in range(count + 1)
    ]
    left, right, girths = [], [], []
    for k, point in enumerate(spine):
        heading = cmath.phase(spine[min(k + 1, count)] - spine[max(k - 1, 0)])
        girths.append(0.095 * min(1, math.sqrt(length * (1 - k / count) / min(length * 0.7, 1.3))))
        left.append(point + cmath.rect(girths[-1], heading + math.pi / 2))
        right.append(point + cmath.rect(girths[-1], heading - math.pi / 2))
    yield _shape(left + right[::-1], colour, INK)
    for point, girth in list(zip(spine, girths, strict=True))[4:-2:3]:
        yield _shape(_oval(point, 0.4 * girth, 0.4 * girth)[::2], "#FFF3B0")
    forward = (spine[0] - spine[1]) / abs(spine[0] - spine[1])
    for fork in (0.05j, -0.05j):
        tongue = [head, head + 0.28 * forward, head + (0.35 + fork) * forward]
        yield _shape(tongue, stroke="#C1121F", width=0.022)
    yield _shape(_oval(head, 0.2, 0.145, forward), colour, INK)
    for side in (0.065j, -0.065j):
        yield _shape(_oval(head + (0.05 + side) * forward, 0.045, 0.045)[::2], "#FFFFFF")
        yield _shape(_oval(head + (0.06 + side) * forward, 0.022, 0.022)[::2], INK)
