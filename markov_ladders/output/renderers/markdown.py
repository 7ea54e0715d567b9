"""A document as Markdown, with tables and with formulas between dollars."""

import re
from collections.abc import Sequence

from ..documents.blocks import (
    Bars,
    Block,
    Formulas,
    Heading,
    Math,
    Paragraph,
    Picture,
    Space,
    Table,
    Text,
    spans,
)
from .latex import formula

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def escape(text: str) -> str:
    r"""
    >>> print(escape("<b>50% & $x_1$"))
    &lt;b&gt;50% &amp; \$x\_1\$
    """
    return re.sub(r"[\\`*_\[\]#|$~<>&]", lambda it: _ENTITIES.get(it[0], f"\\{it[0]}"), text)


def _text(text: Text) -> str:
    parts, inside = [], False
    for piece, strong in spans(text):
        if piece != "":
            parts += [
                "**" * (strong != inside),
                f"${formula(piece)}$" if isinstance(piece, Math) else escape(piece),
            ]
            inside = strong
    return "".join(parts) + "**" * inside


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_text(text)}"
        case Paragraph(text):
            listless = re.sub(r"^(\d+)([.)] )", r"\1\\\2", _text(text).lstrip())
            return re.sub(r"^([-+=])", r"\\\1", listless)
        case Formulas(lines):
            return "\n\n".join(f"$${formula(line)}$$" for line in lines)
        case Table():
            return _table(block)
        case Bars(rows):
            return _table(Table([], [(label, figure) for label, _, figure in rows]))
        case Picture(_, fallback):
            return _table(fallback)
        case Space(lines):
            return "<br>" * lines


def _table(table: Table) -> str:
    header = [_text(cell) for cell in table.header] or [" "] * len(table.sides)
    rule = ["--:" if side == "r" else ":--" for side in table.sides]
    rows = [header, rule, *([_text(cell) for cell in row] for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def render(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"
