"""The figures behind the page to explore, and behind the pictures of a game."""

from typing import NamedTuple

from ..basics import limits
from ..basics.errors import LimitError
from ..basics.numbers import Number
from ..queries.length import length
from ..queries.listing import AT_A_GLANCE, Bin, histogram, nearly_all
from ..queries.setting import Setting
from ..queries.squares import film, next_turns, prospects
from ..queries.summaries import Analysis, analyse
from ..solvers.chain import Array
from ..solvers.precision import Demand

MOST_FRAMES = 400
ODDS_SECONDS = 3.0  # the odds of more players are left off the page past this


class Tour(NamedTuple):
    setting: Setting
    analysis: Analysis
    turns_left: list[Number]  # by square
    finish: list[Number]
    next_turns: Array  # by square, then by square
    film: Array  # by turn, then by square
    bins: list[Bin]


def tour(setting: Setting) -> Tour:
    if setting.board.squares > limits.PAGE_SQUARES:
        raise LimitError(
            f"a page is limited to {limits.PAGE_SQUARES:,} squares, and this board has "
            f"{setting.board.squares:,}. Use a smaller board, or `plot`."
        )
    table, start = setting.moves, setting.rules.start
    law = length(setting, (start,), "turns", "first", AT_A_GLANCE)
    frames = min(max(nearly_all(law, "0.99"), 10), MOST_FRAMES)
    return Tour(
        setting,
        analyse(setting, start, Demand(), ODDS_SECONDS),
        *prospects(table, Demand(exact=False)),
        next_turns(table),
        film(table, start, frames),
        histogram(law, most=70, share="0.995"),
    )
