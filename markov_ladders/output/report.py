"""One page to explore a game. Its script only looks things up in the tables that are made here."""

from typing import Any

import numpy as np

from ..basics.numbers import Infinite, Number
from ..chain.weighted import Array
from ..teaching.report_data import ReportData
from .documents.answers import wins_by_players
from .documents.blocks import Block, Paragraph, Table, Text, plain
from .documents.games import banner, contents, drawing, title
from .drawing import centre, grid_columns
from .renderers import html
from .words import Words, phrases

PLAYABLE_TURNS = 10_000
PARTS = 100_000  # chances reach the page as whole numbers of these parts, and are shown to 0.01%


def report(report_data: ReportData, words: Words) -> str:
    compiled = report_data.compiled
    about: list[Block] = [*banner(compiled, words, alone=True)]
    say = {
        key.removeprefix("report."): words.phrase(key)
        for key in phrases("en")
        if key.startswith("report.")
    }
    return html.page(
        "report.html",
        language=words.language,
        title=plain(title(compiled.board, words)),
        say=say,
        about=html.fragment(about),
        answers=html.fragment([*_answers(report_data, words), *contents(compiled, words)]),
        board=html.svg(drawing(compiled.board, words, compiled.rules.start, compiled.declined)),
        data=_data(report_data, words) | {"say": say},
    )


def _answers(report_data: ReportData, words: Words) -> list[Block]:
    analysis, turns = report_data.analysis, report_data.analysis.turns
    numbers: dict[str, Number | None] = {
        "mean": turns.mean,
        "rolls": analysis.rolls.mean,
        "sd": turns.sd,
    }
    if isinstance(turns.mean, Infinite):
        numbers = {
            "mean": turns.mean,
            "finish": turns.finish,
            "mean_if_finished": turns.mean_if_finished,
        }
    rows: list[list[Text]] = [
        [words(f"report.{key}"), words.decimal(it), words.proof(it)]
        for key, it in numbers.items()
        if it is not None
    ]
    times = {"shortest": turns.shortest, "mode": turns.mode, "median": turns.quantiles["0.5"]}
    rows += [
        [words(f"report.{key}"), words.grouped(time), ""] for key, time in times.items() if time
    ]
    blocks: list[Block] = [Table([], rows, "lrl")]
    if analysis.odds:
        seats = range(1, max(analysis.odds) + 1)
        header = [words("report.players"), *(words("report.seat", seat=seat) for seat in seats)]
        wins = Table(header, wins_by_players(analysis.odds, words.percent))
        blocks += [Paragraph(words("report.odds")), wins]
    return blocks


def _sparse(chances: Array) -> list[list[int]]:
    parts = np.rint(chances * PARTS).astype(int)
    return [[square, int(parts[square])] for square in np.flatnonzero(parts).tolist()]


def _data(report_data: ReportData, words: Words) -> dict[str, Any]:
    compiled, table = report_data.compiled, report_data.compiled.moves
    board, mean = compiled.board, report_data.analysis.turns.mean_if_finished
    bins = report_data.bins if mean and mean < PLAYABLE_TURNS else []
    centres = (centre(square, grid_columns(board)) for square in range(board.squares + 1))
    return {
        "marks": [words.phrase("number.decimal_mark"), words.phrase("number.thousands_mark")],
        "parts": PARTS,
        "start": compiled.rules.start,
        "last": board.squares,
        "traps": board.traps,
        "jumps": dict(compiled.played.jumps),
        "centres": [[100 * at.real, -100 * at.imag] for at in centres],
        "film": [
            np.rint(frame * PARTS).astype(int).tolist() for frame in report_data.position_history
        ],
        "nextTurns": [_sparse(row) for row in report_data.next_turns],
        "turnsLeft": [
            None if isinstance(it, Infinite) else words.decimal(it, 5)
            for it in report_data.turns_left
        ],
        "finish": [words.percent(chance) for chance in report_data.finish],
        "bins": [[it.low, it.high, float(it.chance)] for it in bins],
        "mean": mean and words.decimal(mean, 5),
        "model": {
            "start": table.state(compiled.rules.start),
            "goal": table.goal,
            "totals": [throw.total for throw in table.throws],
            "chances": [throw.weight / table.turns.denominator for throw in table.throws],
            "next": table.next.tolist(),
            "endsTurn": table.ends_turn.astype(int).tolist(),
            "rolls": table.rolls.ticks[:, 0].astype(int).tolist(),
            "squares": table.squares.tolist(),
            "hopeful": table.turns.reaching([table.goal]).astype(int).tolist(),
        },
    }
