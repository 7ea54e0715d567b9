"""The answer to each query, as a document. An answer leads with what was asked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal

from ...basics.numbers import Exact, Infinite, Number
from ...queries.absorption import Absorption
from ...queries.comparison import Compared
from ...queries.compiled import CompiledGame
from ...queries.jumps import Jump
from ...queries.squares import Square
from ...queries.summaries import QUANTILES, Analysis, LengthSummary, OddsSummary
from ...spec.board import Board
from ..data.records import fields
from ..words import Words
from .blocks import Bars, Block, Heading, Paragraph, Strong, Table, Text
from .games import banner

_EFFECTS = {1: "lengthens", 0: "neutral", -1: "shortens"}


def _span(low: int, high: int) -> str:
    """A histogram's edges are round, so long ones lose nothing in powers of ten."""
    if high > 10**9:
        return f"up to {Decimal(high).normalize():g}"
    return f"{low:,}–{high:,}" if high > low else f"{low:,}"


def wins_by_players(
    odds: Mapping[int, OddsSummary], shown: Callable[[Number], str]
) -> list[list[Text]]:
    """A row for each number of players, with a cell for each seat of the largest game."""
    return [
        [str(players), *map(shown, it.win), *[""] * (max(odds) - players)]
        for players, it in odds.items()
    ]


class Answers:
    def __init__(self, words: Words) -> None:
        self._words = words

    def _say(self, key: str, **values: "Text | int") -> Paragraph:
        return Paragraph(self._words(f"answers.{key}", **values))

    def _lead(self, key: str, **values: "Text | int") -> Heading:
        return Heading(self._words(f"answers.{key}", **values), 3)

    def _label(self, key: str, **values: "Text | int") -> Text:
        return self._words(f"label.{key}", **values)

    def _labels(self, *keys: str) -> list[Text]:
        return [self._label(key) for key in keys]

    def _cells(self, number: Number) -> list[Text]:
        return [self._words.decimal(number), self._words.proof(number)]

    def _stated(self, number: Number) -> dict[str, str]:
        return {
            "value": self._words.decimal(number),
            "proof": self._words.proof(number, briefly=False),
        }

    def preamble(
        self, compiled: CompiledGame, starts: Sequence[int], saving: tuple[Number, Number] | None
    ) -> list[Block]:
        """What was assumed. `saving` is what `summaries.saving` finds."""
        words = self._words
        blocks: list[Block] = [*banner(compiled, words, alone=len(starts) == 1)]
        if set(starts) != {compiled.rules.start}:
            blocks.append(self._say("starts", squares=words.listed(starts), count=len(starts)))
        if saving and compiled.declined:
            always, saved = (words.decimal(number, 6) for number in saving)
            key = "declined_or_never" if isinstance(saving[1], Infinite) else "declined"
            feet = words.listed(compiled.declined)
            count = len(compiled.declined)
            blocks.append(self._say(key, squares=feet, count=count, saved=saved, always=always))
        elif saving:
            blocks.append(self._say("none_declined"))
        return blocks

    def _headline(self, it: LengthSummary) -> Iterator[Block]:
        words, seats = self._words, len(it.start)
        game = words(f"answers.game_{'alone' if seats == 1 else it.until}", players=seats)
        if it.mean_if_finished is None:
            yield self._lead("never")
        elif isinstance(it.mean, Infinite):
            yield self._lead("maybe", unit=it.unit)
            yield self._say("finish", **self._stated(it.finish))
            yield self._say("mean_if_finished", unit=it.unit, **self._stated(it.mean_if_finished))
        else:
            yield self._lead("mean", game=game, unit=it.unit, **self._stated(it.mean))

    def _time(self, it: LengthSummary, figure: str) -> str:
        """The shortest game, the mode, or the quantile for a share."""
        time = it.quantiles[figure] if figure in it.quantiles else getattr(it, figure)
        if time is not None:
            return self._words.grouped(time)
        omitted = ("quantiles" if figure in it.quantiles else figure) in it.omitted
        return self._words.phrase("label.left_out" if omitted else "label.never")

    def _times(self, *summaries: LengthSummary) -> list[list[Text]]:
        """A row for each whole-number figure, with a column for each summary."""
        labels = {figure: self._label(figure) for figure in ("shortest", "mode")}
        for share in QUANTILES:
            key = "median" if share == "0.5" else "quantile"
            labels[share] = self._label(key, percent=round(100 * float(share)))
        return [
            [label, *(self._time(it, figure) for it in summaries)]
            for figure, label in labels.items()
        ]

    def _omissions(self, omitted: Mapping[str, str]) -> list[Block]:
        notes = [self._say("omitted", what=what, why=why) for what, why in omitted.items()]
        return [self._lead("omissions"), *notes] if notes else []

    def length(self, it: LengthSummary) -> list[Block]:
        words = self._words
        blocks = list(self._headline(it))
        if it.by:
            when = {"n": words.grouped(it.by.n), "unit": it.unit}
            blocks.append(self._say("exactly", **when, **self._stated(it.by.exactly)))
            blocks.append(self._say("within", **when, **self._stated(it.by.within)))
        if it.variance_if_finished is not None:
            spread = {"sd": it.sd, "variance": it.variance}
            if isinstance(it.mean, Infinite):
                spread = {"variance_if_finished": it.variance_if_finished}
            rows = [[self._label(key), *self._cells(number)] for key, number in spread.items()]
            rows += [[*row, ""] for row in self._times(it)]
            blocks.append(Table(["", it.unit, ""], rows, "lrl"))
        if it.table:
            header = [it.unit, self._label("exactly"), "", self._label("within"), ""]
            rows = [
                [words.grouped(n), *self._cells(pmf), *self._cells(cdf)] for n, pmf, cdf in it.table
            ]
            blocks.append(Table(header, rows, "rl"))
        elif it.bins:
            tallest = max(float(each.chance) for each in it.bins) or 1
            bars = [
                (_span(low, high), float(p) / tallest, words.percent(p, 3))
                for low, high, p in it.bins
            ]
            blocks.append(Bars(bars))
        return blocks + self._omissions(it.omitted)

    def _end(self, board: Board, square: int) -> Text:
        key = "last" if square == board.squares else "trap" if square in board.traps else "stop"
        return self._label(key, square=square)

    def absorption(self, board: Board, ends: Absorption) -> list[Block]:
        last = board.squares
        rows = [[self._end(board, square), *self._cells(chance)] for square, chance in ends.items()]
        rows.append([self._label("never_ends"), *self._cells(ends.never)])
        headline = self._lead("absorbed", square=last, **self._stated(ends[last]))
        return [headline, Table([*self._labels("ends_on", "chance"), ""], rows, "l")]

    def odds(self, it: OddsSummary) -> list[Block]:
        words, seats = self._words, range(1, len(it.win) + 1)
        key = "chair_wins" if it.roll_off else "seat_wins"
        blocks: list[Block] = [self._lead(key, players=len(seats), **self._stated(it.win[0]))]
        rows = [
            [str(seat), str(it.start[seat - 1]), *self._cells(it.win[seat - 1])] for seat in seats
        ]
        if it.nobody or it.nobody.error:
            rows.append([self._label("nobody"), "", *self._cells(it.nobody)])
        blocks.append(Table([*self._labels("seat", "from", "wins"), ""], rows, "rrl"))
        if len(seats) > 2 or it.nobody:
            header = [self._label("seat"), *(self._label("place", place=place) for place in seats)]
            rows = [
                [str(seat), *(words.percent(p, 6) for p in it.places[seat - 1])] for seat in seats
            ]
            blocks += [self._lead("places"), Table(header, rows)]
        if it.orders:
            rows = [[",".join(map(str, order)), *self._cells(p)] for order, p in it.orders.items()]
            blocks.append(Table([*self._labels("order", "chance"), ""], rows, "l"))
        return blocks

    def analysis(self, board: Board, it: Analysis) -> list[Block]:
        words, both = self._words, (it.turns, it.rolls)
        blocks = list(self._headline(it.turns))
        if it.turns.mean_if_finished is not None:
            keys = ["mean_if_finished"] if isinstance(it.turns.mean, Infinite) else ["mean", "sd"]
            rows = [
                [self._label(key), *(words.decimal(getattr(each, key)) for each in both)]
                for key in keys
            ]
            rows += self._times(*both)
            blocks.append(Table(["", "turns", "rolls"], rows, "lr"))
        if isinstance(it.turns.mean, Infinite):
            blocks.append(self.absorption(board, it.absorption)[1])
        else:
            blocks.append(self._say("always_ends", square=board.squares))
        if it.odds:
            seats = range(1, max(it.odds) + 1)
            header = [self._label("players"), *(self._label("seat_wins", seat=n) for n in seats)]
            blocks.append(Table(header, wins_by_players(it.odds, words.decimal), "rl"))
            if words.long_fractions:
                blocks.append(self._say("seat_wins", players=2, **self._stated(it.odds[2].win[0])))
        return blocks + self._omissions(it.turns.omitted | it.omitted)

    def _figure(self, number: Number) -> str:
        """For a crowded table: a fraction if they were demanded, and otherwise a decimal."""
        whole = self._words.long_fractions and isinstance(number, Exact)
        return str(number) if whole else self._words.decimal(number)

    def squares(self, board: Board, table: Mapping[int, Square], after: int | None) -> list[Block]:
        header = self._labels("square", "turns_left", "finish", "visits")
        header += [] if after is None else [self._label("here", count=after)]
        rows = [
            [str(square), *map(self._figure, fields(row).values()), self._note(board, square)]
            for square, row in table.items()
        ]
        return [Table([*header, ""], rows, "rl"), self._say("squares_legend")]

    def _note(self, board: Board, square: int) -> Text:
        if square in board.jumps:
            key = "ladder_to" if square in board.ladders else "snake_to"
            return self._label(key, square=board.jumps[square])
        if square in board.traps:
            return self._label("is_trap")
        return self._label("is_miss") if square in board.miss_turn else ""

    def jumps(
        self, table: Mapping[int, Jump], mean: Number, declined: Sequence[int]
    ) -> list[Block]:
        if not table:
            return [self._lead("no_jumps")]
        key = "jumps_never" if isinstance(mean, Infinite) else "jumps"
        blocks: list[Block] = [self._lead(key, **self._stated(mean))]
        odd = {at: it.to for at, it in table.items() if it.effect == (1 if it.to > at else -1)}
        for key, up in (("bad_ladders", True), ("good_snakes", False)):
            if found := [f"{at}→{to}" for at, to in odd.items() if (to > at) == up]:
                blocks.append(self._say(key, jumps=self._words.listed(found), count=len(found)))

        def row(at: int, it: Jump) -> list[Text]:
            kind = self._label("ladder" if it.to > at else "snake")
            figures = map(self._figure, (it.uses, it.hit, it.mean_without))
            effect = self._label("declined" if at in declined else _EFFECTS[it.effect])
            marked = Strong((effect, " !")) if at in odd else effect
            return [kind, str(at), str(it.to), *figures, marked]

        header = ["", *self._labels("from", "to", "uses", "hit", "mean_without", "effect")]
        return [*blocks, Table(header, [row(at, it) for at, it in table.items()], "lrrl")]

    def comparison(self, rows: Sequence[Compared], others: Sequence[CompiledGame]) -> list[Block]:
        """`others` are the boards after the first, whose rules must be stated too."""
        words, unit = self._words, rows[0].summary.unit
        headline = self._lead("none_best")
        if best := [row for row in rows if row.best]:
            labels, mean = words.listed(it.label for it in best), best[0].summary.mean
            headline = self._lead("best", labels=labels, value=words.decimal(mean), unit=unit)
        header = ["", self._label("mean_in", unit=unit)]
        header += self._labels("sd_short", "shortest", "median_short")
        header += [self._label("quantile", percent=90), self._label("finish"), ""]
        banners = [line for compiled in others for line in banner(compiled, words)]
        return [*banners, headline, Table(header, list(map(self._compared, rows)), "llrrrrrl")]

    def _compared(self, row: Compared) -> list[Text]:
        words, it = self._words, row.summary
        times = [self._time(it, figure) for figure in ("shortest", "0.5", "0.9")]
        figures = [self._figure(it.mean), words.decimal(it.sd, 6), *times, words.percent(it.finish)]
        if row.best:
            return [Strong(row.label), *figures, Strong(self._label("best"))]
        return [row.label, *figures, ""]

    def soundness(self, board: Board, warnings: int) -> list[Block]:
        parts = [
            self._words(f"answers.count_{key}", count=len(getattr(board, key)))
            for key in ("ladders", "snakes", "traps", "miss_turn")
            if getattr(board, key) or key in ("ladders", "snakes")
        ]
        key = "warned" if warnings else "sound"
        return [self._lead(key, parts=self._words.listed(parts), count=warnings)]
