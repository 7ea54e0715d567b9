"""Answers that have a row for each square, each jump or each choice."""

from collections.abc import Iterator, Mapping

from ...basics.numbers import Infinite, Number
from ...queries.jumps import Jump, JumpTable
from ...queries.squares import SquareTable
from ...queries.strategy import AT_A_LADDER, Choice, Strategy
from ...spec.board import Board
from ..words import Words
from .blocks import Block, Strong, Table, Text
from .matrices import marks_explained
from .rules import card_in_words

_EFFECTS = {1: "lengthens", 0: "neutral", -1: "shortens"}


def square_figures(table: SquareTable) -> dict[int, dict[str, Number]]:
    """The turns until any end differ from the mean only where there are traps."""
    keys = ["mean", "finish", "visits", *["here"] * (table.after is not None)]
    keys += ["until_end"] * bool(table.subject.game.board.may_trap)
    return {square: {key: getattr(row, key) for key in keys} for square, row in table.items()}


def squares_answer(table: SquareTable, words: Words) -> Iterator[Block]:
    board, figures = table.subject.game.board, square_figures(table)
    keys = ("turns_left" if key == "mean" else key for key in figures[0])
    header = [
        words("label.square"),
        *(words(f"label.{key}", count=table.after or 0) for key in keys),
        "",
    ]
    rows = [
        [str(square), *map(words.cell, row.values()), _note(board, square, words)]
        for square, row in figures.items()
    ]
    yield Table(header, rows, "rl")
    yield words.paragraph("answers.squares_legend")
    if board.may_trap:
        yield words.paragraph("answers.until_end_legend")


def _note(board: Board, square: int, words: Words) -> Text:
    if square in board.jumps:
        key = "label.ladder_to" if square in board.ladders else "label.snake_to"
        return words(key, square=board.jumps[square])
    return card_in_words(board.cards[square], words) if square in board.cards else ""


def jumps_answer(table: JumpTable, words: Words) -> Iterator[Block]:
    if not table:
        yield words.headline("answers.no_jumps")
        return
    key = "answers.jumps_never" if isinstance(table.mean, Infinite) else "answers.jumps"
    yield words.headline(key, unit=words.unit("turns", table.mean), **words.stated(table.mean))
    contrary = {
        at: jump.to for at, jump in table.items() if jump.effect == (1 if jump.to > at else -1)
    }
    for key, goes_up in (("bad_ladders", True), ("good_snakes", False)):
        if found := [f"{at}→{to}" for at, to in contrary.items() if (to > at) == goes_up]:
            yield words.paragraph(f"answers.{key}", jumps=words.listed(found), count=len(found))

    def row(at: int, jump: Jump) -> list[Text]:
        kind = "ladder" if jump.to > at else "snake"
        is_declined = at not in table.subject.game.played.jumps
        effect = words("label.declined" if is_declined else f"label.{_EFFECTS[jump.effect]}")
        marked = Strong(words(f"label.contrary_{kind}")) if at in contrary else effect
        figures = map(words.cell, (jump.uses, jump.hit, jump.mean_without))
        return [*words.labels(kind), str(at), str(jump.to), *figures, marked]

    header = ["", *words.labels("from", "to", "uses", "hit", "mean_without", "effect")]
    yield Table(header, [row(at, jump) for at, jump in table.items()], "lrrl")


def strategy_answer(strategy: Strategy, words: Words) -> Iterator[Block]:
    """Dice and ladders have a table each."""
    yield words.headline(
        "answers.strategy", unit=words.unit("turns", strategy.mean), **words.stated(strategy.mean)
    )
    for options in dict.fromkeys(tuple(row.means) for row in strategy.values()):
        yield from _choices(
            {label: row for label, row in strategy.items() if tuple(row.means) == options},
            options,
            words,
        )
    yield from marks_explained(strategy, words)


def _choices(rows: Mapping[str, Choice], options: tuple[str, ...], words: Words) -> Iterator[Block]:
    """The exceptions are named, and then the usual choice."""
    if options == AT_A_LADDER:
        names = actions = dict(zip(options, words.labels(*options), strict=True))
    else:
        names = {name: f"d{name}" if name.isdigit() else name for name in options}
        actions = {name: words("answers.throw", die=die) for name, die in names.items()}
    chosen = {
        name: [label for label, row in rows.items() if row.choice == name] for name in options
    }
    usual = max(options, key=lambda name: len(chosen[name]))
    exceptions = [name for name in options if chosen[name] and name != usual]
    for name in exceptions:
        yield words.paragraph(
            "answers.choose", action=actions[name], states=words.listed(chosen[name])
        )
    yield words.paragraph(
        f"answers.choose_{'otherwise' if exceptions else 'always'}", action=actions[usual]
    )
    header = [
        *words.labels("state", "choice"),
        *(words("label.turns_with", choice=name) for name in names.values()),
    ]
    cells = [
        [label, names[row.choice], *map(words.cell, row.means.values())]
        for label, row in rows.items()
    ]
    yield Table(header, cells, "rl")
