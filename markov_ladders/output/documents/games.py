"""A board and its rules, in words and as a picture."""

from collections.abc import Iterator, Mapping, Sequence

from ...queries.compiled import CompiledGame
from ...spec.board import Board
from ...spec.dice import dice_of
from ...spec.rules import PRESETS, Rules
from ..drawing import Drawing, centre, draw, grid_columns
from ..words import Words
from .blocks import Paragraph, Picture, Table, Text, joined, plain


def title(board: Board, words: Words) -> str:
    return board.name or words.phrase("game.unnamed")


def name_and_size(board: Board, words: Words) -> Text:
    squares = words.grouped(board.squares)
    return words("game.board", name=title(board, words), squares=squares, count=board.squares)


def rules_in_words(rules: Rules, words: Words) -> Text:
    """The preset that the rules amount to, whichever they began as, and then each rule."""
    own = vars(rules).items()
    name = next((name for name, preset in PRESETS.items() if preset.items() <= own), "other")
    return words(f"rules.preset.{name}", rules=joined(list(_clauses(rules, words)), ", "))


def _clauses(rules: Rules, words: Words) -> Iterator[Text]:
    yield _die(rules, words)
    again = sorted({throw.total for throw in rules._throws if throw.again})
    if rules.roll_again == "doubles":
        yield words("rules.again_on_doubles")
    else:
        yield words("rules.again" if again else "rules.no_again", totals=words.listed(again, "or"))
    yield words(f"rules.overshoot.{rules.overshoot}")
    if rules.streak_limit and again:
        yield words(f"rules.streak.{rules.streak_penalty}", limit=rules.streak_limit)
    if rules.start:
        yield words("rules.start", square=rules.start)
    if rules.enter_on:
        yield words("rules.enter_on", totals=words.listed(rules.enter_on, "or"))
    if rules.enter_to:
        yield words("rules.enter_to", square=rules.enter_to)
    flags = {
        "no_chain": not rules.chain_jumps,
        "no_jump_after_bounce": not rules.jump_after_bounce and rules.overshoot == "bounce",
        "best": rules.climb == "best",
        "capture": rules.capture,
    }
    yield from (words(f"rules.{key}") for key, holds in flags.items() if holds)


def _die(rules: Rules, words: Words) -> Text:
    if fair := dice_of(rules.die):
        return words("rules.coin" if fair == (1, 2) else "rules.dice", count=fair[0], faces=fair[1])
    if isinstance(rules.die, Mapping):
        weights = [f"{face}: {weight}" for face, weight in rules.die.items()]
        return words("rules.weighted", faces=words.listed(weights, most=12))
    assert isinstance(rules.die, tuple)
    return words("rules.faces", faces=words.listed(rules.die, most=12))


def banner(compiled: CompiledGame, words: Words, alone: bool = False) -> list[Paragraph]:
    """What an answer assumed. `alone` says that it is about one player."""
    lines = [(name_and_size(compiled.board, words), " ", rules_in_words(compiled.rules, words))]
    idle = [words("game.capture_alone")] if alone and compiled.rules.capture else []
    return [*map(Paragraph, lines), *map(Paragraph, idle)]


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
    return [
        Paragraph(words(f"game.{key}", squares=words.listed(things, most=60), count=len(things)))
        for key, things in parts.items()
        if things
    ]


def drawing(board: Board, words: Words, start: int = 0, declined: Sequence[int] = ()) -> Drawing:
    captions = words.phrase("game.start"), words.phrase("game.finish")
    return draw(board, plain(name_and_size(board, words)), start, captions, declined)


def picture(board: Board, words: Words, start: int = 0, declined: Sequence[int] = ()) -> Picture:
    drawn, columns = drawing(board, words, start, declined), grid_columns(board)
    grid = [[""] * columns for _ in range(drawn.top)]
    for square in range(1, board.squares + 1):
        at, end = centre(square, columns), board.jumps.get(square, square)
        mark = "" if end == square else f"{'↑' if end > square else '↓'}{end}"
        mark += " X" * (square in board.traps) + " ||" * (square in board.miss_turn)
        grid[-1 - int(at.imag)][int(at.real)] = f"{square}{mark}"
    return Picture(drawn, Table([], grid, "l"))
