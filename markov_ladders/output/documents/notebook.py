"""What Jupyter shows for a board, a game or a result."""

from functools import singledispatch
from typing import Any

from ...basics import limits
from ...basics.display import BySquare
from ...basics.errors import InputError
from ...basics.numbers import Exact
from ...game import Game
from ...queries.absorption import Absorption
from ...queries.length import Length
from ...queries.matrix import Matrix
from ...queries.odds import Odds
from ...queries.summaries import summarise_length, summarise_odds
from ...spec.board import Board
from ...spec.rules import Rules
from ...verification.verdict import Verdict
from ..data.records import fields
from ..renderers import html
from ..words import Words
from .answers import Answers
from .blocks import Block, Paragraph, Table
from .games import banner, name_and_size, picture, rules_in_words
from .matrices import matrix_document
from .verdicts import verdict_document


def to_html(value: object) -> str:
    try:
        blocks = _document(value, Words())
    except InputError as error:
        blocks = [Paragraph(str(error))]
    # MathJax would take the dollars in a board's name for a formula.
    opening = '<div class="tex2jax_ignore mathjax_ignore" style="max-width:46em">'
    return f"{opening}{html.fragment(blocks)}</div>"


@singledispatch
def _document(value: object, words: Words) -> list[Block]:
    return [Paragraph(repr(value))]


@_document.register
def _(number: Exact, words: Words) -> list[Block]:
    return [Paragraph(f"{words.decimal(number)} ({words.proof(number, briefly=False)})")]


@_document.register(BySquare)
def _(table: dict[int, Any], words: Words) -> list[Block]:
    rows = [{"square": square, **fields(row)} for square, row in table.items()]
    cells = [
        [str(it) if isinstance(it, int) else words.decimal(it) for it in row.values()]
        for row in rows
    ]
    return [Table(list(rows[0]), cells)] if rows else [Paragraph("{}")]


@_document.register
def _(board: Board, words: Words) -> list[Block]:
    drawn = [picture(board, words)] if board.squares <= limits.PAGE_SQUARES else []
    return [Paragraph(name_and_size(board, words)), *drawn]


@_document.register
def _(rules: Rules, words: Words) -> list[Block]:
    return [Paragraph(rules_in_words(rules, words))]


@_document.register
def _(game: Game, words: Words) -> list[Block]:
    small = game.board.squares <= limits.PAGE_SQUARES
    drawn = [picture(game.board, words, game.rules.start, game.declined)] if small else []
    return [*banner(game._compiled, words), *drawn]


@_document.register
def _(length: Length, words: Words) -> list[Block]:
    return Answers(words).length(summarise_length(length, bins=16))


@_document.register
def _(odds: Odds, words: Words) -> list[Block]:
    return Answers(words).odds(summarise_odds(odds))


@_document.register
def _(ends: Absorption, words: Words) -> list[Block]:
    chances = [*ends.items(), (words.phrase("label.never_ends"), ends.never)]
    rows = [[str(end), words.decimal(chance), words.proof(chance)] for end, chance in chances]
    return [Table([words("label.ends_on"), words("label.chance"), ""], rows, "l")]


@_document.register
def _(matrix: Matrix, words: Words) -> list[Block]:
    return matrix_document(matrix, words)


@_document.register
def _(verdict: Verdict, words: Words) -> list[Block]:
    return verdict_document(verdict, words)
