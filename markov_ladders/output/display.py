"""How each kind of result is shown: as a document, as JSON and as a table."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..basics import limits
from ..basics.display import BINS
from ..basics.errors import InputError
from ..basics.numbers import Exact, Number, to_float
from ..basics.values import data_frame
from ..designing.results import Design
from ..queries.absorption import Absorption
from ..queries.analysis import Analysis
from ..queries.chain_answers import ChainAnalysis
from ..queries.comparison import Comparison
from ..queries.compiled import CompiledGame
from ..queries.counts import Count, CountSummary
from ..queries.jumps import JumpTable
from ..queries.length import Length, LengthSummary
from ..queries.matrix import Matrix
from ..queries.odds import Odds, OddsSummary
from ..queries.soundness import Soundness
from ..queries.squares import SquareTable
from ..queries.strategy import Strategy
from ..spec.board import Board
from ..spec.rules import Rules
from ..verification.verdict import Verdict, Verdicts
from .data import exports, formats, records, tables
from .data.formats import Record
from .document import Document
from .documents import (
    by_square,
    chains,
    designs,
    games,
    lengths,
    matrices,
    odds,
    overviews,
    verdicts,
)
from .documents.blocks import Block, Paragraph, plain
from .documents.board_pictures import picture
from .documents.rules import rules_in_words
from .words import Words


class View(NamedTuple):
    answer: Callable[[Any, Words], Iterable[Block]]
    record: Callable[[Any], Record]
    rows: Callable[[Any], list[Record]]


VIEWS: dict[type, View] = {
    Absorption: View(odds.absorption_answer, records.absorption, tables.absorption),
    Analysis: View(overviews.analysis_answer, records.analysis, tables.analysis),
    ChainAnalysis: View(chains.chain_answer, records.chain, tables.chain),
    Comparison: View(overviews.comparison_answer, records.comparison, tables.comparison),
    CountSummary: View(lengths.count_answer, records.count, tables.count),
    Design: View(designs.design_answer, designs.record, designs.rows),
    JumpTable: View(by_square.jumps_answer, records.jumps, tables.jumps),
    LengthSummary: View(lengths.length_answer, records.length, tables.length),
    Matrix: View(matrices.matrix_answer, records.matrix, exports.matrix_rows),
    OddsSummary: View(odds.odds_answer, records.odds, tables.odds),
    Soundness: View(overviews.soundness_answer, records.soundness, tables.soundness),
    SquareTable: View(by_square.squares_answer, records.squares, tables.squares),
    Strategy: View(by_square.strategy_answer, records.strategy, tables.strategy),
    Verdict: View(verdicts.verdict_answer, records.verdict, tables.verdict),
    Verdicts: View(verdicts.submissions_answer, records.verdicts, tables.verdicts),
}


def _summary(result: Any, bins: int = 0, table: bool = False) -> Any:
    """A result whose figures are worked out on demand is shown by its summary."""
    if isinstance(result, Length | Count):
        return result.summary(table=table, bins=bins)
    return result.summary() if isinstance(result, Odds) else result


def _preamble(result: Any, words: Words) -> Iterator[Paragraph]:
    if isinstance(result, ChainAnalysis):
        yield chains.chain_banner(result, words)
    elif isinstance(result, Verdict | Verdicts | Soundness):
        yield games.banner(result.subject.game, words)
    elif result.subject:
        yield from games.preamble(result.subject, words)
    if isinstance(result, Comparison):
        yield from (games.banner(other.game, words) for other in result.about[1:])


def document(result: Any, lang: str, long_fractions: bool) -> Document:
    words, summary = Words(lang, long_fractions), _summary(result, BINS)
    return Document(
        [*_preamble(summary, words), *VIEWS[type(summary)].answer(summary, words)], words.language
    )


def assumptions(result: Any, lang: str, only_caveats: bool) -> list[str]:
    words, subject = Words(lang), getattr(result, "subject", None)
    lines = (
        (games.caveats(subject, words) if subject else ())
        if only_caveats
        else _preamble(result, words)
    )
    return [plain(line.text) for line in lines]


def to_json(result: Any) -> str:
    summary, subject = _summary(result), getattr(result, "subject", None)
    return formats.to_json(
        (records.game(subject.game) if subject else {}) | VIEWS[type(summary)].record(summary)
    )


def _rows(result: Any) -> list[Record]:
    summary = _summary(result, table=True)
    return VIEWS[type(summary)].rows(summary)


def to_csv(result: Any) -> str:
    return export(result, "csv") if isinstance(result, Matrix) else formats.to_csv(_rows(result))


def to_frame(result: Any) -> Any:
    if isinstance(result, Matrix):
        return data_frame(result.to_numpy(), index=result.states, columns=result.targets)
    return frame_of(_rows(result))


def frame_of(rows: list[Record]) -> Any:
    return data_frame(
        [
            {key: to_float(cell) if isinstance(cell, Number) else cell for key, cell in row.items()}
            for row in rows
        ]
    )


def export(matrix: Matrix, form: str) -> str:
    words = Words()
    about = [games.banner(matrix.subject.game, words).text] if matrix.subject else []
    return exports.export(matrix, form, list(map(plain, [*about, matrices.caption(matrix, words)])))


def plot(result: Any, ax: Any, lang: str) -> Any:
    from .plots.results import of_result

    return of_result(result, Words(lang), ax)


def to_html(value: object) -> str:
    """What a notebook shows. A refusal is shown too, since the notebook would hide it."""
    words = Words()
    try:
        return Document(_in_a_notebook(value, words), words.language).html_fragment()
    except InputError as error:
        return Document([Paragraph(str(error))], words.language).html_fragment()


def _in_a_notebook(value: object, words: Words) -> Iterator[Block]:
    match value:
        case Exact():
            how = words.fraction(value) or words.phrase("number.rounded")
            yield Paragraph(f"{words.decimal(value)} ({how})")
        case Rules():
            yield Paragraph(rules_in_words(value, words))
        case Board():
            yield Paragraph(games.name_and_size(value, words))
            yield from [picture(value, words)] if value.squares <= limits.PAGE_SQUARES else []
        case CompiledGame(board=board):
            yield games.banner(value, words)
            if board.squares <= limits.PAGE_SQUARES:
                yield picture(board, words, value.rules.start, value.declined)
        case _:
            summary = _summary(value, BINS)
            yield from VIEWS[type(summary)].answer(summary, words)
            yield from map(Paragraph, value) if isinstance(value, Soundness) else ()
