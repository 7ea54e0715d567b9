"""Where a game ends, and who wins it."""

from collections.abc import Callable, Iterator, Mapping

from ...basics.numbers import Number
from ...queries.absorption import Absorption
from ...queries.odds import OddsSummary
from ..words import Words
from .blocks import Block, Heading, Paragraph, Table, Text


def absorption_answer(ends: Absorption, words: Words) -> Iterator[Block]:
    if ends.subject:
        last = ends.subject.game.board.squares
        yield words.headline("answers.absorbed", square=last, **words.stated(ends[last]))
    yield ends_table(ends, words)


def ends_table(ends: Absorption, words: Words) -> Table:
    def name(end: object) -> Text:
        if ends.subject is None:
            return str(end)
        board = ends.subject.game.board
        key = "last" if end == board.squares else "trap" if end in board.may_trap else "stop"
        return words(f"label.{key}", square=str(end))

    rows = [[name(end), *words.cells(chance)] for end, chance in ends.items()]
    rows.append([words("label.never_ends"), *words.cells(ends.never)])
    return Table([*words.labels("ends_on", "chance"), ""], rows, "l")


def odds_answer(odds: OddsSummary, words: Words) -> Iterator[Block]:
    seats, starts = range(1, len(odds.win) + 1), odds.subject.starts
    key = "answers.roll_off_wins" if odds.roll_off else "answers.seat_wins"
    stated = words(key, players=len(seats), **words.stated(odds.win[0]))
    if odds.is_fairest is None:
        yield Heading(stated, 3)
    else:
        yield words.headline(
            "answers.fairest" if odds.is_fairest else "answers.fairest_found",
            squares=words.listed(starts),
        )
        yield Paragraph(stated)
    rows = [[str(seat), str(starts[seat - 1]), *words.cells(odds.win[seat - 1])] for seat in seats]
    if odds.may_be_drawn:
        rows.append([words("label.nobody"), "", *words.cells(odds.nobody)])
    yield Table([*words.labels("seat", "from", "wins"), ""], rows, "rrl")
    if len(seats) > 2 or odds.nobody:
        header = [words("label.seat"), *(words("label.place", place=place) for place in seats)]
        rows = [
            [str(seat), *(words.percent(p, 6) for p in odds.places[seat - 1])] for seat in seats
        ]
        yield words.headline("answers.places")
        yield Table(header, rows)
    if odds.orders:
        rows = [[",".join(map(str, order)), *words.cells(p)] for order, p in odds.orders.items()]
        yield Table([*words.labels("order", "chance"), ""], rows, "l")


def wins_by_players(
    odds: Mapping[int, OddsSummary], shown: Callable[[Number], str], words: Words
) -> Table:
    """A row for each number of players, and a column for each seat, and for nobody if need be."""
    seats, has_nobody = range(1, max(odds) + 1), any(own.may_be_drawn for own in odds.values())
    header = [words("label.players"), *(words("label.seat_wins", seat=seat) for seat in seats)]
    rows = [
        [
            str(players),
            *map(shown, own.win),
            *[""] * (len(seats) - players),
            *[shown(own.nobody)] * has_nobody,
        ]
        for players, own in odds.items()
    ]
    return Table(header + words.labels("nobody") * has_nobody, rows, "rl")
