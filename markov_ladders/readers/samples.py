"""A table of results as evidence: a tally of games, a summary, or a stream of rolls."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from ..basics import limits
from ..basics.errors import InputError, listing, quote, suggestion
from ..basics.values import as_whole
from .columns import meaning_of, unit_of
from .results import Table, is_blank_result, read_table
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
    table = read_table(source)
    opening = list(islice(table.rows, 2000))
    if not opening:
        raise source.error("there are no results in this file. Check that the simulator ran.")
    table.rows = chain(opening, table.rows)
    reader = _Reader(source, table, opening, Evidence("", unit, players))
    what = reader.read(column)
    passed = f" Passed over: {'; '.join(table.skipped)}." if table.skipped else ""
    reader.evidence.read_as = f"{source.name} was read as {table.form}, with {what}.{passed}"
    return reader.evidence


class _Reader:
    def __init__(
        self, source: Source, table: Table, opening: list[Row], evidence: Evidence
    ) -> None:
        self.source, self.table, self.opening, self.evidence = source, table, opening, evidence
        self.names = table.header

    def _doubt(self, message: str) -> InputError:
        return self.source.error(message, self.opening[0][0])

    def _having(self, *meanings: str) -> list[int]:
        return [at for at, name in enumerate(self.names) if meaning_of(name) in meanings]

    def _one(self, *meanings: str) -> int | None:
        found = self._having(*meanings)
        if found[1:]:
            names = listing(quote(self.names[at]) for at in found)
            raise self._doubt(
                f"the columns {names} seem to say the same. Keep one, or use --column."
            )
        return found[0] if found else None

    def read(self, column: str | None) -> str:
        """Fill in the evidence, and say what was found."""
        named = bool(self.names)
        self.names = self.names or self._supposed_names(column)
        if column is None and self._having("roll") and self._having("after"):
            return self._log()
        if column is None and self._having("mean") and len(self.opening) == 1:
            return self._summary()
        length = self._chosen(column) if column is not None else self._length_column()
        winner = self._one("winner", "player") if self._having("wins") else self._one("winner")
        count = (
            self._one("wins") if winner is not None and self._having("wins") else self._one("count")
        )
        if winner is None and length is None and count is not None:
            winner = self._one("player")
        if length == count:
            count = None
        if length is not None and self._is_seats(length, count):
            length, winner = None, length
        if length == winner:
            length = None
        if length is None and winner is None:
            raise self._doubt(
                f"none of the columns {listing(map(quote, self.names[:9]))} is known to hold "
                "lengths or winners. Name the lengths with --column."
            )
        used = {length: "lengths", winner: "winners", count: "counts of games"}
        self._check_unused(set(used), length, count)
        self._tally(length, winner, count)
        if length is not None:
            self.evidence.unit = self.evidence.unit or unit_of(self.names[length])
        where = (quote(name) if named else f"column {at + 1}" for at, name in enumerate(self.names))
        found = [f"{used[at]} in {name}" for at, name in enumerate(where) if at in used]
        return listing(found) if named or len(self.names) > 1 else "one length for each game"

    def _supposed_names(self, column: str | None) -> list[str]:
        """A histogram has each length once. Game numbers do too, but they count from 0 or 1."""
        width = len(self.opening[0][1])
        if width == 1 or column is not None:
            return ["value"] if width == 1 else [f"unnamed {at + 1}" for at in range(width)]
        if width == 2 and all(len(cells) == 2 for _, cells in self.opening):
            first, second = (
                [as_whole(cells[at].rstrip(":")) for _, cells in self.opening] for at in (0, 1)
            )
            if first == [None] * len(first):
                return ["winner", "count"]
            counting = first in (list(range(len(first))), list(range(1, len(first) + 1)))
            seats = counting and len(first) == self.evidence.players
            if seats or (_ascending(first) and not counting and not _ascending(second)):
                return ["value", "count"]
            if _ascending(second) and not _ascending(first):
                return ["count", "value"]
        raise self._doubt(
            f"{width} columns with no header could be read in more than one way. Add a header such "
            "as game,turns or turns,count, or name the lengths with --column 2."
        )

    def _chosen(self, column: str) -> int:
        names = [plain(name) for name in self.names]
        if plain(column) in names:
            return names.index(plain(column))
        if 1 <= (number := as_whole(column) or 0) <= len(names):
            return number - 1
        remedy = (
            suggestion(column, self.table.header)
            if self.table.header
            else f"Use 1 to {len(names)}."
        )
        raise self._doubt(f"there is no column {quote(column)}. {remedy}")

    def _length_column(self) -> int | None:
        found = self._having("length") or self._having("value")
        if not found and not self._having("winner", "wins", "player"):
            others = [
                at for at, name in enumerate(self.names) if name and meaning_of(name) != "game"
            ]
            return (
                others[0]
                if len(others) == 1 and meaning_of(self.names[others[0]]) in (None, "count")
                else None
            )
        several = (self.evidence.players or 1) > 1 or self._having("winner")
        for unit in (
            [self.evidence.unit]
            if self.evidence.unit
            else ["rounds", "turns"]
            if several
            else ["turns"]
        ):
            if len(stated := [at for at in found if unit_of(self.names[at]) == unit]) == 1:
                return stated[0]
        if found[1:]:
            names = listing((quote(self.names[at]) for at in found), "or")
            raise self._doubt(f"the lengths may be in {names}. Choose with --column.")
        return found[0] if found else None

    def _is_seats(self, at: int, count: int | None) -> bool:
        """Whether an unnamed column of values is in fact a column of seats."""
        players = self.evidence.players or 1
        values = {
            as_whole(cells[at].rstrip(":")) if at < len(cells) else None
            for _, cells in self.opening
        }
        return (
            meaning_of(self.names[at]) == "value"
            and players > 1
            and values <= set(range(players + 1))
        )

    def _check_unused(self, used: set[int | None], length: int | None, count: int | None) -> None:
        unused = [
            name
            for at, name in enumerate(self.names)
            if at not in used and name and meaning_of(name) != "game"
        ]
        self.table.skipped += [f"the column {quote(name)}" for name in unused]
        if not unused or count is not None or self._having("game"):
            return
        at = length if length is not None else self._one("winner") or 0
        values = [as_whole(cells[at]) for _, cells in self.opening if at < len(cells)]
        if "share" in map(meaning_of, unused) or (len(values) > 4 and _ascending(values)):
            raise self._doubt(
                f"this looks like a histogram, but {listing(map(quote, unused))} is not known to "
                'hold counts of games. Write whole counts, in a column called "count".'
            )

    def _rows(self) -> Iterator[Row]:
        width = len(self.names)
        for line, cells in self.table.rows:
            if len(cells) > width:
                message = f"{quote(' '.join(cells))} has more values than the {width} expected."
                raise self.source.error(f"{message} Mend the line, or put # before it.", line)
            if cells != self.names:  # Joined files repeat their header.
                yield line, cells if len(cells) == width else cells + [""] * (width - len(cells))

    def _parser(self, what: str, blank: float | None = None) -> Callable[[str, int], int]:
        seen: dict[str, int] = {}

        def parse(cell: str, line: int) -> int:
            if cell not in seen:
                number = blank if blank is not None and is_blank_result(cell) else _count(cell)
                if number is None:
                    problem = f"{quote(cell)} is not {what}" if cell else f"{what} is missing"
                    remedy = "Write a whole number in plain digits, or put # before the line."
                    raise self.source.error(f"{problem}. {remedy}", line)
                if len(seen) > 100_000:
                    seen.clear()
                seen[cell] = number  # type: ignore[assignment]
            return seen[cell]

        return parse

    def _tally(self, length: int | None, winner: int | None, count: int | None) -> None:
        as_length, as_count = self._parser("a length", math.inf), self._parser("a count")
        evidence, labels, label_lines = self.evidence, Counter[str](), dict[str, int]()
        game, previous = next(iter(self._having("game")), None), None
        for line, cells in self._rows():
            games = 1 if count is None else as_count(cells[count], line)
            if game is not None and count is None:
                if cells[game] == previous:
                    message = (
                        f"game {quote(previous)} has a second row. Write one row for each game, "
                    )
                    raise self.source.error(message + "or a log with roll and to columns.", line)
                previous = cells[game]
            if length is not None:
                value = as_length(cells[length], line)
                if games:
                    evidence.lengths[value] += games
                    evidence.first_lines.setdefault(value, line)
            if winner is not None:
                labels[cells[winner]] += games
                label_lines.setdefault(cells[winner], line)
        if labels:
            self._seat(labels, label_lines)
        if not evidence.lengths and not +evidence.winners:
            raise self._doubt("every count is 0, so there are no games to verify.")

    def _seat(self, labels: Counter[str], lines: dict[str, int]) -> None:
        seats = {}
        for label in labels:
            text = re.sub(r"^(?:player|seat|pemain|p)[\s_#]*(?=\w)|:$", "", label.lower())
            seats[label] = (
                "abcdefgh".index(text) + 1 if re.fullmatch("[a-h]", text) else _count(text)
            )
            if seats[label] is None and not is_blank_result(label):
                message = (
                    f"{quote(label)} is not a seat. Number the winners from 1, in playing order."
                )
                raise self.source.error(message, lines[label])
        numbers = {seat for seat in seats.values() if seat is not None}
        shift = int(0 in numbers)
        if shift and self.evidence.players in numbers:
            line = next(lines[label] for label in labels if seats[label] == 0)
            raise self.source.error(
                'seat 0 is unclear. Count seats from 1, and write "none" for no winner.', line
            )
        if shift:
            self.table.form += " whose seats count from 0"
        for label, games in labels.items():
            seat = seats[label]
            self.evidence.winners[NOBODY if seat is None else seat + shift] += games

    def _summary(self) -> str:
        mean, games, sd = self._one("mean"), self._one("count"), self._one("sd")
        if games is None or mean is None:
            raise self._doubt('a mean is given without the number of games. Add "games".')
        _, cells = next(self._rows())
        self.evidence.summary = cells[mean], cells[games], None if sd is None else cells[sd]
        self.evidence.unit = self.evidence.unit or unit_of(self.names[mean])
        return "a summary"

    def _log(self) -> str:
        turns = [
            at for at in self._having("length") if plain(self.names[at]) in ("turn", "giliran")
        ]
        found = [self._one(meaning) for meaning in ("roll", "after", "before", "game", "player")]
        found.append(turns[0] if turns else None)
        self.table.skipped += [
            f"the column {quote(it)}" for at, it in enumerate(self.names) if at not in found and it
        ]
        player = found[4]
        if player is not None and self.evidence.players is None:
            self.evidence.players = len(
                {cells[player] for _, cells in self.opening if player < len(cells)}
            )
        self.evidence.rolls = self._rolls(found)
        return "a log of one roll in each row"

    def _rolls(self, columns: list[int | None]) -> Iterator[Roll]:
        as_square, as_roll = self._parser("a square"), self._parser("a roll")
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
                None if turn is None else as_square(turn, line),
                len(set(dice)) == 1 if dice[1:] else None,
            )


def _count(cell: str) -> int | None:
    """A whole number, 0 or more. 1,000 may be a thousand or one, and 1.234 a decimal."""
    text = cell.rstrip(":")
    number = as_whole(text)
    if number is None and _GROUPED.fullmatch(text) and not re.fullmatch(r"\d+,000", text):
        number = int(re.sub(r"\D", "", text))
    return number if number is not None and 0 <= number <= limits.COUNT else None


def _ascending(values: list[int | None]) -> bool:
    numbers = [value for value in values if value is not None]
    return len(numbers) == len(values) and numbers == sorted(set(numbers))
