"""A document as LaTeX that needs only the standard packages, and TikZ for a board."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import starmap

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
    spans,
)
from .latex_text import escape
from .tikz import tikz

_OPERATORS = {
    "−": "-",
    "×": r"\times",
    "≈": r"\approx",
    "…": r"\cdots",
    "∞": r"\infty",
    "≤": r"\le",
}
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,iftex,longtable,array}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\emergencystretch}{3em}
\renewcommand{\arraystretch}{1.3}
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
"""


def _atom(atom: Atom) -> str:
    match atom:
        case Symbol(letter, of):
            return f"{letter}_{{\\text{{{escape(of)}}}}}" if of else letter
        case Power(exponent):
            return f"^{{{exponent}}}"
        case Fraction() if atom.denominator > 1:
            return rf"\frac{{{integer_text(atom.numerator)}}}{{{integer_text(atom.denominator)}}}"
        case "(" | ")":
            return r"\left(" if atom == "(" else r"\right)"
        case str() if atom[0].isdigit():
            digits, _, power = atom.replace(",", "{,}").partition("e")
            return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
    return _OPERATORS.get(str(atom), str(atom))


def formula(math: Math) -> str:
    return " ".join(map(_atom, math.atoms))


def _text(text: Text) -> str:
    return "".join(starmap(_span, spans(text)))


def _span(piece: str | Math, strong: bool) -> str:
    inner = f"${formula(piece)}$" if isinstance(piece, Math) else escape(piece)
    return rf"\textbf{{\boldmath {inner}}}" if strong and inner else inner


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return rf"\{'sub' * (level - 1)}section*{{{_text(text)}}}"
        case Paragraph(text):
            return _text(text)
        case Formulas(lines):
            each = (
                rf"\hangindent=4em\hspace*{{1em}}$\displaystyle {formula(line)}$\par"
                for line in lines
            )
            return "\n".join([r"{\raggedright\lineskip=6pt\lineskiplimit=6pt", *each, "}"])
        case Table():
            return _table(block)
        case Bars(rows):
            return _table(Table([], [(label, figure) for label, _, figure in rows]))
        case Picture(drawing, _):
            return tikz(drawing)
        case Space(lines):
            return rf"\vspace{{{lines}\baselineskip}}"


def _table(table: Table) -> str:
    rows = [" & ".join(map(_text, row)) + r" \\" for row in table.rows]
    header = [" & ".join(map(_text, table.header)) + r" \\ \hline"] if table.header else []
    if len(rows) > 25 and len(table.sides) < 7:
        return "\n".join(
            [rf"\begin{{longtable}}{{{table.sides}}}", *header, *rows, r"\end{longtable}"]
        )
    opening = rf"\begin{{center}}\fitted{{\begin{{tabular}}{{{table.sides}}}"
    return "\n".join([opening, *header, *rows, r"\end{tabular}}\end{center}"])


def render(blocks: Sequence[Block]) -> str:
    """pdfLaTeX stops at a letter that it has no font for, so those show as their code points."""
    body = "\n\n".join(map(_block, blocks))
    package = "\\usepackage{tikz}\n" if any(isinstance(block, Picture) for block in blocks) else ""
    unknown = "".join(
        rf"\ifPDFTeX\ifcsname u8:\detokenize{{{char}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(char):04X}}}{{[U+{ord(char):04X}]}}\fi\fi" + "\n"
        for char in sorted(set(body))
        if not char.isascii()
    )
    return f"{_PREAMBLE}{package}{unknown}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
