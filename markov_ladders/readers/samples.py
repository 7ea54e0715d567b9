"""A table of results as evidence: a tally of games, a summary, or a stream of rolls."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ..basics import limits
from ..basics.errors import listing, quote
from ..basics.values import as_whole
from .columns import unit_of
from .layout import IDENTIFIERS, Layout, Tallied
from .records import Table, is_blank_result
from .results import read_table
from .source import Source
from .tables import Row
from .words import plain

NOBODY = 0
_GROUPED = re.compile(r"[1-9]\d{0,2}([, \xa0\u202f'_])\d{3}(?:\1\d{3}){0,5}")


class Roll(NamedTuple):
    """One line of a log. What the log does not say is None."""

    line: int
    total: int
    after: int
    before: int | None
    game: str | None
    player: str | None
    turn: int | None
    doubles: bool | None


@dataclass
class Evidence:
    """What a simulator claims. An unfinished game has infinite length, and NOBODY wins it."""

    read_as: str
    unit: str | None = None
    players: int | None = None
    lengths: Counter[float] = field(default_factory=Counter)
    winners: Counter[int] = field(default_factory=Counter)
    summary: tuple[object, object, object] | None = None  # mean, games and sd, as they were written
    rolls: Iterator[Roll] | None = None
    first_lines: dict[float, int] = field(default_factory=dict)  # of each length


def read_evidence(
    source: Source, unit: str | None, players: int | None, column: str | None
) -> Evidence:
    """A log's rolls are read later, so the source must stay open."""
    table, evidence = read_table(source), Evidence("", unit, players)
    layout = Layout(source, table, players, column)
    reader = _Reader(source, table, layout, evidence)
    if column is None and layout.having("roll") and layout.having("after"):
        what = reader.log()
    elif column is None and layout.having("mean") and len(layout.opening) == 1:
        what = reader.summary()
    else:
        what = reader.games(layout.tallied(unit))
    passed = f" Passed over: {'; '.join(table.skipped)}." if table.skipped else ""
    evidence.read_as = f"{source.name} was read as {table.form}, with {what}.{passed}"
    return evidence


class _Reader:
    """Each public method fills in the evidence, and says what it found."""

    def __init__(self, source: Source, table: Table, layout: Layout, evidence: Evidence) -> None:
        self._source, self._table, self._layout, self._evidence = source, table, layout, evidence

    def _rows(self) -> Iterator[Row]:
        names = self._layout.names
        for line, cells in self._table.rows:
            if len(cells) > len(names):
                row, remedy = quote(" ".join(cells)), "Mend the line, or put # before it."
                problem = f"{row} has more values than the {len(names)} expected."
                raise self._source.error(f"{problem} {remedy}", line)
            if cells != names:  # Joined files repeat their header.
                yield line, cells + [""] * (len(names) - len(cells))

    def _parser(self, what: str, blank: float | None = None) -> Callable[[str, int], Any]:
        """Results repeat a few values many times, so each is parsed once."""

        @lru_cache(maxsize=100_000)
        def value(cell: str) -> float | None:
            return blank if is_blank_result(cell) else _count(cell)

        def parse(cell: str, line: int) -> float:
            if (number := value(cell)) is None:
                problem = f"{quote(cell)} is not {what}" if cell else f"{what} is missing"
                remedy = "Write a whole number in plain digits, or put # before the line."
                raise self._source.error(f"{problem}. {remedy}", line)
            return number

        return parse

    def games(self, columns: Tallied) -> str:
        evidence, names = self._evidence, self._layout.names
        self._tally(columns)
        if not evidence.lengths and not +evidence.winners:
            raise self._layout.doubt("every count is 0, so there are no games to verify.")
        if columns.lengths is not None:
            evidence.unit = evidence.unit or unit_of(names[columns.lengths])
        if not self._table.header and len(names) == 1:
            return f"one {'winner' if evidence.winners else 'length'} for each game"
        return listing(
            f"{what} in {quote(names[at]) if self._table.header else f'column {at + 1}'}"
            for what, at in zip(("lengths", "winners", "counts of games"), columns, strict=True)
            if at is not None
        )

    def _tally(self, columns: Tallied) -> None:
        lengths, winners, counts = columns
        as_length, as_count = self._parser("a length", math.inf), self._parser("a count")
        evidence, labels, label_lines = self._evidence, Counter[str](), dict[str, int]()
        rows = self._rows()
        for line, cells in rows if counts is not None else self._one_for_each_game(rows):
            games = 1 if counts is None else as_count(cells[counts], line)
            length = None if lengths is None else as_length(cells[lengths], line)
            if length is not None and games:
                evidence.lengths[length] += games
                evidence.first_lines.setdefault(length, line)
            if winners is not None:
                labels[cells[winners]] += games
                label_lines.setdefault(cells[winners], line)
        self._seat(labels, label_lines)

    def _one_for_each_game(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Rows for each turn or each player must not be taken for games."""
        identifiers, previous = self._layout.having(*IDENTIFIERS), None
        for line, cells in rows:
            game = [cells[at] for at in identifiers]
            if game and game == previous:
                remedy = "Write one row for each game, or a log with roll and to columns."
                raise self._source.error(f"game {quote(game[-1])} has a second row. {remedy}", line)
            previous = game
            yield line, cells

    def _seat(self, labels: Counter[str], lines: dict[str, int]) -> None:
        seats = {label: _seat_number(label) for label in labels}
        from_zero = 0 in seats.values()
        for label, seat in seats.items():
            if seat is None and not is_blank_result(label):
                remedy = "Number the winners from 1, in playing order."
                raise self._source.error(f"{quote(label)} is not a seat. {remedy}", lines[label])
            if seat == 0 and (self._evidence.players or -1) in seats.values():
                remedy = 'Count seats from 1, and write "none" for no winner.'
                raise self._source.error(f"seat 0 is unclear. {remedy}", lines[label])
            self._evidence.winners[NOBODY if seat is None else seat + from_zero] += labels[label]
        self._table.form += " whose seats count from 0" * from_zero

    def summary(self) -> str:
        layout, evidence = self._layout, self._evidence
        mean, games, sd = (layout.one(meaning) for meaning in ("mean", "count", "sd"))
        if games is None or mean is None:
            raise layout.doubt('a mean is given without the number of games. Add "games".')
        layout.pass_over([mean, games, sd])
        cells = next(self._rows(), (0, layout.names))[1]
        evidence.summary = cells[mean], cells[games], None if sd is None else cells[sd]
        evidence.unit = evidence.unit or unit_of(layout.names[mean])
        return "a summary"

    def log(self) -> str:
        layout, evidence = self._layout, self._evidence
        columns = [layout.one(meaning) for meaning in ("roll", "after", "before", "game", "player")]
        turns = (at for at, name in enumerate(layout.names) if plain(name) in ("turn", "giliran"))
        if (player := columns[-1]) is not None and evidence.players is None:
            evidence.players = len({cells[player] for _, cells in layout.opening if cells[player:]})
        columns.append(next(turns, None))
        layout.pass_over(columns)
        evidence.rolls = self._rolls(columns)
        return "a log of one roll in each row"

    def _rolls(self, columns: list[int | None]) -> Iterator[Roll]:
        as_square, as_roll, as_turn = map(self._parser, ("a square", "a roll", "a turn"))
        for line, cells in self._rows():
            roll, after, before, game, player, turn = (
                None if at is None else cells[at] for at in columns
            )
            dice = [as_roll(face, line) for face in (roll or "").split("+")]
            yield Roll(
                line,
                sum(dice),
                as_square(after or "", line),
                None if before is None else as_square(before, line),
                game,
                player,
                None if turn is None else as_turn(turn, line),
                len(set(dice)) == 1 if dice[1:] else None,
            )


def _seat_number(label: str) -> int | None:
    """
    >>> [_seat_number(label) for label in ("2", "Player 2", "p2", "B", "Bob")]
    [2, 2, 2, 2, None]
    """
    text = re.sub(r"^(?:player|seat|pemain|p)[\s_#]*(?=\w)|:$", "", label.lower())
    return "abcdefgh".index(text) + 1 if re.fullmatch("[a-h]", text) else _count(text)


def _count(cell: str) -> int | None:
    """A whole number, 0 or more. 1,000 may be a thousand or one, and 1.234 a decimal."""
    text = cell.rstrip(":")
    number = as_whole(text)
    if number is None and _GROUPED.fullmatch(text) and not re.fullmatch(r"\d+,000", text):
        number = int(re.sub(r"\D", "", text))
    return number if number is not None and 0 <= number <= limits.COUNT else None
