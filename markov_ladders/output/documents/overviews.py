"""Answers that gather others: a whole game, several games, and the check of a board."""

from collections.abc import Iterator

from ...basics.numbers import Exact, Infinite
from ...queries.analysis import Analysis
from ...queries.comparison import Compared, Comparison
from ...queries.soundness import Soundness
from ..words import Words
from .blocks import Block, Strong, Table, Text
from .lengths import headline, omissions, whole_figure, whole_figures
from .odds import ends_table, wins_by_players


def analysis_answer(analysis: Analysis, words: Words) -> Iterator[Block]:
    turns, both, board = (
        analysis.turns,
        (analysis.turns, analysis.rolls),
        analysis.subject.game.board,
    )
    may_not_finish = isinstance(turns.mean, Infinite)
    yield from headline(turns, words)
    if may_not_finish and not isinstance(analysis.until_end, Infinite):
        unit = words.unit("turns", analysis.until_end)
        yield words.paragraph("answers.until_end", unit=unit, **words.stated(analysis.until_end))
    if turns.mean_if_finished is not None:
        keys = ["mean_if_finished"] if may_not_finish else ["mean", "sd"]
        rows = [
            [*words.labels(key), *(words.decimal(getattr(each, key)) for each in both)]
            for key in keys
        ]
        yield Table(
            ["", words.unit("turns"), words.unit("rolls")], rows + whole_figures(words, *both), "lr"
        )
    if may_not_finish:
        yield ends_table(analysis.absorption, words)
    else:
        yield words.paragraph("answers.always_ends", square=board.squares)
    if analysis.odds:
        yield wins_by_players(analysis.odds, words.decimal, words)
    if words.long_fractions and 2 in analysis.odds:
        yield words.paragraph(
            "answers.seat_wins", players=2, **words.stated(analysis.odds[2].win[0])
        )
    yield from omissions(turns.omitted | analysis.omitted, words)


def comparison_answer(comparison: Comparison, words: Words) -> Iterator[Block]:
    unit, target = comparison.rows[0].length.unit, comparison.target
    if best := [row for row in comparison.rows if row.best]:
        mean = best[0].length.mean
        yield words.headline(
            "answers.best" if target is None else "answers.nearest",
            labels=words.listed(row.label for row in best),
            value=words.decimal(mean),
            unit=words.unit(unit, mean),
            target=words.decimal(Exact(target or 0)),
        )
    else:
        yield words.headline("answers.none_best")
    header = ["", words("label.mean_in", unit=words.unit(unit))]
    header += words.labels("sd_short", "shortest", "median_short")
    header += [words("label.quantile", percent=percent) for percent in (90, 99)]
    header += [*words.labels("finish", "seats_win"), ""]
    mark = words("label.best" if target is None else "label.nearest")
    yield Table(header, [_compared(row, mark, words) for row in comparison.rows], "llrrrrrrl")
    yield from omissions(comparison.omitted, words)


def _compared(row: Compared, mark: Text, words: Words) -> list[Text]:
    length = row.length
    times = [whole_figure(length, figure, words) for figure in ("shortest", "0.5", "0.9", "0.99")]
    odds = " / ".join(map(words.percent, row.win)) if row.win else words("label.left_out")
    figures = [
        words.cell(length.mean),
        words.decimal(length.sd, 6),
        *times,
        words.percent(length.finish),
        odds,
    ]
    return [Strong(row.label), *figures, Strong(mark)] if row.best else [row.label, *figures, ""]


def soundness_answer(warnings: Soundness, words: Words) -> Iterator[Block]:
    board = warnings.subject.game.board
    parts = [
        words(f"answers.count_{key}", count=len(getattr(board, key)))
        for key in ("ladders", "snakes", "traps", "miss_turn", "special")
        if getattr(board, key) or key in ("ladders", "snakes")
    ]
    key = "answers.warned" if warnings else "answers.sound"
    yield words.headline(key, parts=words.listed(parts), count=len(warnings))
