"""A document as HTML, with boards in SVG."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from itertools import starmap
from pathlib import Path
from typing import Any

from ...basics.numbers import integer_text
from ..documents.blocks import (
    Atom,
    Bars,
    Block,
    Formulas,
    Heading,
    Math,
    Paragraph,
    Picture,
    Power,
    Space,
    Symbol,
    Table,
    Text,
    plain,
    spans,
)
from .svg import svg


def _atom(atom: Atom) -> str:
    """Plain spans, which unlike MathML can break across lines and need no font for mathematics."""
    match atom:
        case Symbol(letter, of):
            return f"<var>{letter}</var>" + (f"<sub>{escape(of)}</sub>" if of else "")
        case Power(exponent):
            return f"<sup>{escape(exponent)}</sup>"
        case Fraction() if atom.denominator > 1:
            top, bottom = integer_text(atom.numerator), integer_text(atom.denominator)
            parts = f'<span>{top}</span><span class="slash">/</span><span>{bottom}</span>'
            return f'<span class="fraction">{parts}</span>'
    return escape(str(atom))


def _math(math: Math) -> str:
    spaced = " ".join(map(_atom, math.atoms))
    return spaced.replace("( ", "(").replace(" )", ")").replace(" <sup>", "<sup>")


def _text(text: Text) -> str:
    return "".join(starmap(_span, spans(text)))


def _span(piece: str | Math, strong: bool) -> str:
    inner = _math(piece) if isinstance(piece, Math) else escape(piece)
    return f"<strong>{inner}</strong>" if strong and inner else inner


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{_text(text)}</h{level}>"
        case Paragraph(text):
            return f"<p>{_text(text)}</p>"
        case Formulas(lines):
            return "\n".join(f'<p class="formula">{_math(line)}</p>' for line in lines)
        case Table():
            return _table(block)
        case Bars(rows):
            bars = [(label, f"{'█' * round(30 * share)} {figure}") for label, share, figure in rows]
            return _table(Table([], bars, "rl"))
        case Picture(drawing, _):
            return f"<figure>{svg(drawing)}</figure>"
        case Space(lines):
            return f'<div style="height:{1.5 * lines}em"></div>'


def _table(table: Table) -> str:
    def row(cells: Sequence[Text], tag: str) -> str:
        sides = ("right" if side == "r" else "left" for side in table.sides)
        each = (
            f'<{tag} style="text-align:{side}">{_text(it)}</{tag}>'
            for it, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(each)}</tr>"

    header = f"<thead>{row(table.header, 'th')}</thead>" if table.header else ""
    body = "\n".join(row(cells, "td") for cells in table.rows)
    return f'<div class="table"><table>{header}<tbody>{body}</tbody></table></div>'


def fragment(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks))


def page(template: str, **values: Any) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(Path(__file__).parents[1] / "pages")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, keep_trailing_newline=True
    )
    return templates.get_template(template).render(values)


def render(blocks: Sequence[Block], language: str) -> str:
    title = next((plain(block.text) for block in blocks if isinstance(block, Heading)), "")
    return page("document.html", language=language, title=title, body=fragment(blocks))
