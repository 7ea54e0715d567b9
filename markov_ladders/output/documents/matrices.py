"""A matrix for people to read."""

from collections.abc import Callable

from ...basics.numbers import Exact
from ...queries.matrix import Matrix
from ..words import Words
from .blocks import Block, Paragraph, Strong, Table, Text

GRID_COLUMNS = 20  # a wider matrix is listed row by row
_MARKS = {"again": "+", "began": "@", "bounce": ">", "miss": "m"}  # that a label may need explained


def grid(matrix: Matrix, words: Words, shown: Callable[[Exact], Text]) -> Table:
    corner = words("matrix.to_from" if matrix._transposed else "matrix.from_to")
    rows: list[list[Text]] = [
        [Strong(label), *(shown(entry) if entry else "·" for entry in row)]
        for label, row in zip(matrix.states, matrix.to_fractions(), strict=True)
    ]
    return Table([corner, *matrix.targets], rows)


def caption(matrix: Matrix, words: Words) -> Text:
    name = matrix._part + (f"^{matrix._power}" if matrix._power != 1 else "")
    way = words("answers.matrix.columns_from" if matrix._transposed else "answers.matrix.rows_from")
    shape = {"rows": len(matrix.states), "columns": len(matrix.targets)}
    return words(
        "answers.matrix.caption", name=name, step=words(f"matrix.{matrix.step}"), way=way, **shape
    )


def matrix_document(matrix: Matrix, words: Words) -> list[Block]:
    """A fraction that is too long to read is shown as a decimal, marked with ≈."""

    def shown(entry: Exact) -> str:
        return str(entry) if words.is_short(entry) else f"≈{words.decimal(entry, 6)}"

    blocks: list[Block] = [Paragraph(caption(matrix, words))]
    labels = "".join(matrix.states)
    blocks += [
        Paragraph(words(f"answers.matrix.{key}")) for key, mark in _MARKS.items() if mark in labels
    ]
    if len(matrix.targets) <= GRID_COLUMNS:
        return [*blocks, grid(matrix, words, shown)]
    listed: list[list[str]] = [[] for _ in matrix.states]
    targets = matrix.targets
    for row, column, entry in matrix.entries():
        listed[row].append(f"{targets[column]}: {shown(entry)}")
    header = [words("label.row"), words("label.entries")]
    rows = [[label, "   ".join(row)] for label, row in zip(matrix.states, listed, strict=True)]
    return [*blocks, Table(header, rows, "rl")]
