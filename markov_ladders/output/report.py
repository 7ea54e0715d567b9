"""One page to explore a game. Its script only looks things up in the tables that are made here."""

from typing import Any

import numpy as np

from ..basics.numbers import Exact, Infinite, Number
from ..chain.weighted import Array
from ..model.telling import Move
from ..queries.compiled import CompiledGame
from ..spec.effects import NOTHING, TRAP
from ..teaching.report_data import ReportData
from .documents.blocks import Block, Paragraph, Table, Text, joined, plain
from .documents.board_pictures import drawing
from .documents.games import banner, caveats, contents, title
from .documents.odds import wins_by_players
from .documents.rules import card_in_words, move_in_words
from .drawing import centre, grid_columns
from .renderers import html
from .renderers.svg import svg
from .words import Words

PLAYABLE_TURNS = 10_000
PARTS = 100_000  # chances reach the page as whole numbers of these parts, and are shown to 0.01%


def report(report_data: ReportData, words: Words) -> str:
    compiled, say = report_data.compiled, words.section("report")
    rules = compiled.rules
    return html.page(
        "report.html",
        language=words.language,
        title=plain(title(compiled.board, words)),
        say=say,
        about=html.fragment([banner(compiled, words)]),
        answers=html.fragment([*_answers(report_data, words), *contents(compiled, words)]),
        board=svg(drawing(compiled.board, words, rules.start, compiled.declined, rules)),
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
        [words(f"report.{key}"), words.decimal(number), _proof(number, words)]
        for key, number in numbers.items()
        if number is not None
    ]
    times = {"shortest": turns.shortest, "mode": turns.mode, "median": turns.quantiles["0.5"]}
    rows += [
        [words(f"report.{key}"), words.grouped(time), ""] for key, time in times.items() if time
    ]
    blocks: list[Block] = [Table([], rows, "lrl"), *caveats(analysis.subject, words)]
    if analysis.odds:
        wins = wins_by_players(analysis.odds, words.percent, words)
        blocks += [Paragraph(words("report.odds")), wins]
    return blocks


def _proof(number: Number, words: Words) -> str:
    """The page has no flag that would show a long fraction."""
    is_long = isinstance(number, Exact) and not words.is_short(number)
    return words.phrase("report.long") if is_long else words.proof(number)


def _sparse(chances: Array) -> list[list[int]]:
    parts = np.rint(chances * PARTS).astype(int)
    return [[square, int(parts[square])] for square in np.flatnonzero(parts).tolist()]


def _data(report_data: ReportData, words: Words) -> dict[str, Any]:
    compiled = report_data.compiled
    board, mean = compiled.board, report_data.analysis.turns.mean_if_finished
    bins = report_data.bins if report_data.moves and mean and mean < PLAYABLE_TURNS else []
    centres = (centre(square, grid_columns(board)) for square in range(board.squares + 1))
    return {
        "marks": [words.phrase("number.decimal_mark"), words.phrase("number.thousands_mark")],
        "parts": PARTS,
        "start": compiled.rules.start,
        "last": board.squares,
        "traps": [square for square, card in board.cards.items() if card == TRAP],
        "notes": [_note(compiled, square, words) for square in range(board.squares)],
        "centres": [[100 * at.real, -100 * at.imag] for at in centres],
        "film": [
            np.rint(frame * PARTS).astype(int).tolist() for frame in report_data.position_history
        ],
        "nextTurns": [_sparse(row) for row in report_data.next_turns],
        "turnsLeft": [
            None if isinstance(turns, Infinite) else words.decimal(turns, 5)
            for turns in report_data.turns_left
        ],
        "finish": [words.percent(chance) for chance in report_data.finish],
        "bins": [[low, high, float(chance)] for low, high, chance in bins],
        "mean": mean and words.decimal(mean, 5),
        "model": _model(report_data, words) if report_data.moves else None,
    }


def _note(compiled: CompiledGame, square: int, words: Words) -> str:
    """A square's figures are for a piece that is placed on it. This says how others fare."""
    board, rules = compiled.played, compiled.rules
    card, notes = board.cards.get(square, NOTHING), []
    if card == TRAP and square not in board.jumps:
        return ""
    is_ladder = square in board.ladders
    chance = rules.ladder_chance if is_ladder else rules.snake_chance
    if square in board.jumps and chance:
        may_stay = chance < 1 or (square in compiled.declined if is_ladder else rules.shields)
        key = "report.square_may_jump" if may_stay else "report.square_jump"
        notes.append(words(key, end=board.jumps[square]))
    elif card != NOTHING:
        notes.append(words("report.square_effect", effect=card_in_words(card, words)))
    if rules.shields:
        notes.append(words("report.square_shields"))
    return plain(joined(notes))


def _model(report_data: ReportData, words: Words) -> dict[str, Any]:
    """A move is its chance, its next state, whether it ends the turn, and its sentence's number."""
    compiled, table = report_data.compiled, report_data.compiled.detailed
    sentences: dict[str, int] = {}

    def row(move: Move) -> list[float]:
        sentence = sentences.setdefault(_told(move, compiled, words), len(sentences))
        return [float(move.chance), move.next, int(move.ends_turn), sentence]

    moves = {state: list(map(row, own)) for state, own in report_data.moves.items()}
    states = sorted({*moves, *range(len(table), table.turns.size)})
    hopeful = table.turns.reaching([table.goal])
    return {
        "start": table.state(compiled.rules.start),
        "goal": table.goal,
        "moves": moves,
        "sentences": list(sentences),
        "squares": {state: int(table.squares[state]) for state in states},
        "playing": {state: int(hopeful[state]) for state in moves},
    }


def _told(move: Move, compiled: CompiledGame, words: Words) -> str:
    told, dice = move_in_words(move, compiled.board, words), list(compiled.rules.dice)
    if move.throw is None:
        return plain(told)
    key = "report.throw_chosen" if dice[1:] else "report.throw"
    return words.plain(key, total=move.throw.total, die=dice[move.throw.die], move=told)
