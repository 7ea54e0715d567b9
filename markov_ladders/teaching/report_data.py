"""The figures behind the page to explore, and behind the pictures of a game."""

from typing import NamedTuple

from ..basics import limits
from ..basics.errors import LimitError
from ..basics.numbers import Number
from ..chain.precision.ladder import AccuracyRequest
from ..chain.weighted import Array
from ..queries.compiled import CompiledGame
from ..queries.length import length
from ..queries.listing import AT_A_GLANCE, Bin, histogram, nearly_all
from ..queries.squares import expected_turns, next_turns, position_history
from ..queries.summaries import Analysis, analyse

MOST_FRAMES = 400
ODDS_SECONDS = 3.0  # the odds of more players are left off the page past this


class ReportData(NamedTuple):
    compiled: CompiledGame
    analysis: Analysis
    turns_left: list[Number]  # by square
    finish: list[Number]
    next_turns: Array  # by square, then by square
    position_history: Array  # by turn, then by square
    bins: list[Bin]


def report_data(compiled: CompiledGame) -> ReportData:
    if compiled.board.squares > limits.PAGE_SQUARES:
        raise LimitError(
            f"a page is limited to {limits.PAGE_SQUARES:,} squares, and this board has "
            f"{compiled.board.squares:,}. Use a smaller board, or `plot`."
        )
    table, start = compiled.moves, compiled.rules.start
    distribution = length(compiled, (start,), "turns", "first", AT_A_GLANCE)
    frames = min(max(nearly_all(distribution, "0.99"), 10), MOST_FRAMES)
    return ReportData(
        compiled,
        analyse(compiled, start, AccuracyRequest(), ODDS_SECONDS),
        *expected_turns(table, AccuracyRequest(exact=False)),
        next_turns(table),
        position_history(table, start, frames),
        histogram(distribution, most=70, share="0.995"),
    )
