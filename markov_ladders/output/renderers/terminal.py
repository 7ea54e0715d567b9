"""A document as lines of text. Nothing is ever cropped, and a long number is never broken."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from rich.cells import cell_len

from ..documents.blocks import (
    Bars,
    Block,
    Formulas,
    Heading,
    Paragraph,
    Picture,
    Space,
    Table,
    Text,
    math_text,
    plain,
    spans,
)

Line: TypeAlias = list[tuple[str, str]]  # pieces of text, each with a style of rich's

INDENT = "  "
BAR_WIDTH = 40


def lines(blocks: Sequence[Block]) -> Iterator[Line]:
    """Paragraphs that follow one another are kept together. Other blocks stand apart."""
    for index, block in enumerate(blocks):
        follows_text = isinstance(blocks[index - 1], Paragraph | Heading)
        if index and not (follows_text and isinstance(block, Paragraph)):
            yield []
        yield from _lines(block)


def render(blocks: Sequence[Block], width: int | None = None) -> str:
    """Plain text, wrapped only if a width is given."""
    found = ("".join(piece for piece, _ in line).rstrip() for line in lines(blocks))
    if width:
        wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        found = (it if it.startswith(INDENT) else wrapper.fill(it) for it in found)
    return "".join(f"{line}\n" for line in found)


def _styled(text: Text, style: str = "") -> Line:
    return [(plain(piece), "bold" if strong else style) for piece, strong in spans(text)]


def _lines(block: Block) -> Iterator[Line]:
    match block:
        case Heading(text, level):
            yield _styled(text, "bold")
            if level < 3:
                yield [("═─"[level - 1] * min(cell_len(plain(text)), 100), "dim")]
        case Paragraph(text):
            yield _styled(text)
        case Formulas(formulas):
            yield from ([(INDENT * 2 + math_text(math), "")] for math in formulas)
        case Table():
            yield from _table(block)
        case Picture(_, fallback):
            yield from _table(fallback)
        case Bars(rows):
            width = max(len(label) for label, _, _ in rows)
            for label, share, figure in rows:
                full, part = divmod(round(share * BAR_WIDTH * 8), 8)
                bar = "█" * full + " ▏▎▍▌▋▊▉"[part].strip()
                yield [(f"{INDENT}{label:>{width}} ", ""), (bar, "cyan"), (f" {figure}", "dim")]
        case Space(count):
            yield from [[]] * (count - 1)


def _table(table: Table) -> Iterator[Line]:
    rows = [table.header, *table.rows] if table.header else table.rows
    sizes = [[cell_len(plain(cell)) for cell in row] for row in rows]
    widths = [max(column) for column in zip(*sizes, strict=True)]
    for index, (row, used) in enumerate(zip(rows, sizes, strict=True)):
        heading = bool(table.header) and index == 0
        line: Line = []
        for cell, size, width, side in zip(row, used, widths, table.sides, strict=True):
            gap, text = [(" " * (width - size), "")], _styled(cell, "dim" if heading else "")
            line += [(INDENT, ""), *(gap + text if side == "r" else text + gap)]
        yield line
        if heading:
            yield [(INDENT + INDENT.join("─" * min(width, 90) for width in widths), "dim")]
