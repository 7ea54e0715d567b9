"""A board and its rules, as an answer or a lesson introduces them."""

from collections.abc import Iterator, Sequence

from ...basics.numbers import Infinite
from ...queries.compiled import CompiledGame, Subject
from ...queries.length import saved_by_declining
from ...spec.board import Board
from ..words import Words
from .blocks import Paragraph, Text
from .rules import card_in_words, rules_in_words


def title(board: Board, words: Words) -> str:
    """A built-in board's name is translated. Any other is the user's own."""
    return words.section("names").get(board.name, board.name) or words.phrase("game.unnamed")


def name_and_size(board: Board, words: Words) -> Text:
    squares = words.grouped(board.squares)
    return words("game.board", name=title(board, words), squares=squares, count=board.squares)


def banner(compiled: CompiledGame, words: Words) -> Paragraph:
    return Paragraph(
        (name_and_size(compiled.board, words), " ", rules_in_words(compiled.rules, words))
    )


def caveats(subject: Subject, words: Words) -> Iterator[Paragraph]:
    """What was given but plays no part, or might be expected to play another."""
    compiled, starts = subject
    rules = compiled.rules
    if len(starts) == 1 and rules.capture:
        yield words.paragraph("game.capture_alone")
    if idle := [seat for seat in rules.seats if seat > len(starts) or len(starts) == 1]:
        yield words.paragraph("game.idle_seats", seats=words.listed(idle), count=len(idle))
    for square in sorted(set(starts)):
        if square in compiled.board.jumps:
            yield words.paragraph("game.starts_on_jump", square=square)
        elif square in compiled.board.cards:
            yield words.paragraph("game.starts_on_effect", square=square)


def preamble(subject: Subject, words: Words) -> Iterator[Paragraph]:
    """All that an answer assumed."""
    compiled, starts = subject
    yield banner(compiled, words)
    if starts != compiled.starts(len(starts)):
        yield words.paragraph("answers.starts", squares=words.listed(starts), count=len(starts))
    yield from caveats(subject, words)
    if compiled.rules.climb == "best":
        yield _declining(compiled, starts[0], words)


def _declining(compiled: CompiledGame, start: int, words: Words) -> Paragraph:
    if not (feet := compiled.declined):
        return words.paragraph("answers.none_declined")
    always, saved = saved_by_declining(compiled, start)
    key = (
        "declined"
        if compiled.choices and compiled.choices.depends_on_the_square_alone
        else "declined_at_times"
    )
    return words.paragraph(
        f"answers.{'declined_or_never' if isinstance(saved, Infinite) else key}",
        squares=words.listed(feet),
        count=len(feet),
        saved=words.decimal(saved, 6),
        always=words.decimal(always, 6),
    )


def contents(compiled: CompiledGame, words: Words) -> list[Paragraph]:
    """A sentence for each kind of thing that stands on the board."""
    board = compiled.board
    parts: dict[str, Sequence[object]] = {
        "ladders": [f"{foot}→{top}" for foot, top in board.ladders.items()],
        "snakes": [f"{head}→{tail}" for head, tail in board.snakes.items()],
        "traps": board.traps,
        "miss_turn": board.miss_turn,
        "declined": compiled.declined,
    }
    sentences = [
        words.paragraph(
            f"game.{key}",
            squares=words.listed(things, "or" if key in ("traps", "miss_turn") else "and", most=60),
            count=len(things),
        )
        for key, things in parts.items()
        if things
    ]
    alike: dict[Text, list[int]] = {}
    for square in board.special:
        alike.setdefault(card_in_words(board.cards[square], words), []).append(square)
    return sentences + [
        words.paragraph("game.special", squares=words.listed(squares, "or"), effect=effect)
        for effect, squares in alike.items()
    ]
