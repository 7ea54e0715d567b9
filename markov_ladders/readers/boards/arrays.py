"""A board as an array with an entry for every square."""

from collections.abc import Sequence

from ...basics.values import as_whole
from ..nodes import Node
from .draft import Draft

PLAIN = -1
LEAST_SQUARES = 4


def _rows(node: Node) -> list[list[Node]]:
    """The rows of a grid, a flat list as one row, or nothing for any other shape."""
    if not isinstance(node.value, list) or not node.value:
        return []
    rows = [row.value for row in node.value] if node.value[0].is_container else [node.value]
    regular = all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows)
    return rows if regular and len(rows) * len(rows[0]) >= LEAST_SQUARES else []


def _numbers(cells: Sequence[Node]) -> list[int]:
    """The cells as whole numbers, or nothing if one is not."""
    numbers = [as_whole(cell.value) for cell in cells]
    whole = [number for number in numbers if number is not None]
    return whole if len(whole) == len(numbers) else []


def _is_grid(rows: list[list[Node]]) -> bool:
    """Pairs are never a grid, unless some hold nothing but -1."""
    if len(rows) < 2 or not any(as_whole(cell.value) == PLAIN for cell in (*rows[0], *rows[-1])):
        return False
    numbers = _numbers([cell for row in rows for cell in row])
    return 0 < len(numbers) <= 2 * numbers.count(PLAIN) and 0 not in numbers


def _first_square(rows: list[list[Node]]) -> int | None:
    """For a list of where each square leads, the square that its first entry is about."""
    numbers = _numbers(rows[0]) if len(rows) == 1 else []
    for first in (0, 1):
        unmoved = sum(end == square for square, end in enumerate(numbers, start=first))
        ends_well = bool(numbers) and numbers[-1] == len(numbers) - 1 + first
        if ends_well and len(numbers) / 2 <= unmoved < len(numbers) and len(numbers) > 8:
            return first
    return None


def is_board(node: Node) -> bool:
    rows = _rows(node)
    return _is_grid(rows) or _first_square(rows) is not None


def read_board(draft: Draft, node: Node) -> None:
    rows = _rows(node)
    first = _first_square(rows)
    if first is None:
        how = "a grid with -1 for a plain square, whose rows alternate from the bottom left"
        cells = [cell for at, row in enumerate(rows[::-1]) for cell in row[:: -1 if at % 2 else 1]]
        draft.set("columns", len(rows[0]), node.line)
        first = 1
    else:
        how, cells = f"a list of where each square leads, from square {first}", rows[0]
    draft.note(f"this was read as {how}.", node.line)
    draft.set("squares", len(cells) - 1 + first, node.line)
    for square, cell in enumerate(cells, start=first):
        draft.ledger.use(cell.line)
        if as_whole(cell.value) not in (PLAIN, square):
            draft.jump(square, cell.value, None, cell.line)


def unreadable(node: Node) -> str | None:
    """What an array seems to be, if it has an entry for every square but cannot be trusted."""
    cells = [cell for row in _rows(node) for cell in row]
    for plain, meaning in (("-1", "where each square sends"), ("0", "how far each square moves")):
        if len(cells) > 8 and len(cells) / 2 < sum(cell.text == plain for cell in cells) < len(
            cells
        ):
            return f"a list of {meaning} a piece, which may count squares from 0 or from 1"
    if (
        isinstance(node.value, list)
        and len(node.value) > 8
        and all(map(_names_a_square, node.value))
    ):
        return "a list of every square, with what happens on each"
    return None


def _names_a_square(cell: Node) -> bool:
    return any(key.text.lower() in ("id", "number", "square") for key, _ in cell.children())
