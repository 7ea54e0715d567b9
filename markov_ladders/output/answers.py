"""The answer to each query, as a document. An answer leads with what was asked."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from ..basics.numbers import Exact, Infinite, Number
from ..queries.absorption import Absorption
from ..queries.jumps import Jump
from ..queries.setting import Setting
from ..queries.squares import Square
from ..queries.summaries import Analysis, Compared, LengthSummary, OddsSummary
from ..spec.board import Board
from .document import Bars, Block, Heading, Paragraph, Strong, Table, Text
from .games import banner
from .words import Words


def _span(low: int, high: int) -> str:
    """A histogram's edges are round, so long ones lose nothing in powers of ten."""
    if high > 10**9:
        return f"up to {Decimal(high).normalize():g}"
    return f"{low:,}–{high:,}" if high > low else f"{low:,}"


class Answers:
    def __init__(self, words: Words) -> None:
        self._words = words

    def _say(self, key: str, **values: "Text | int") -> Paragraph:
        return Paragraph(self._words(f"answers.{key}", **values))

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
        self, setting: Setting, starts: Sequence[int], saving: tuple[Number, Number] | None
    ) -> list[Block]:
        """What was assumed. `saving` is what `summaries.saving` finds."""
        words = self._words
        blocks: list[Block] = [*banner(setting, words, alone=len(starts) == 1)]
        if set(starts) != {setting.rules.start}:
            blocks.append(self._say("starts", squares=words.listed(starts), count=len(starts)))
        if saving and setting.declined:
            always, saved = (words.decimal(number, 6) for number in saving)
            key = "declined_or_never" if isinstance(saving[1], Infinite) else "declined"
            feet = words.listed(setting.declined)
            blocks.append(
                self._say(
                    key, squares=feet, count=len(setting.declined), saved=saved, always=always
                )
            )
        elif saving:
            blocks.append(self._say("none_declined"))
        return blocks

    def _headline(self, it: LengthSummary) -> Iterator[Block]:
        words, seats = self._words, len(it.start)
        game = words(
            "answers.game_alone" if seats == 1 else f"answers.game_{it.until}", players=seats
        )
        if it.mean_if_finished is None:
            yield Heading(words("answers.never"), 3)
        elif isinstance(it.mean, Infinite):
            yield Heading(words("answers.maybe", unit=it.unit), 3)
            yield self._say("finish", **self._stated(it.finish))
            yield self._say("mean_if_finished", unit=it.unit, **self._stated(it.mean_if_finished))
        else:
            yield Heading(
                words("answers.mean", game=game, unit=it.unit, **self._stated(it.mean)), 3
            )

    def _times(self, it: LengthSummary) -> dict[str, str]:
        """The whole-number figures, by label."""
        words = self._words

        def shown(time: int | None, figure: str) -> str:
            absent = "label.left_out" if figure in it.omitted else "label.never"
            return words.phrase(absent) if time is None else words.grouped(time)

        found = {
            words.plain(f"label.{key}"): shown(getattr(it, key), key)
            for key in ("shortest", "mode")
        }
        for share, time in it.quantiles.items():
            label = "label.median" if share == "0.5" else "label.quantile"
            found[words.plain(label, percent=round(100 * float(share)))] = shown(time, "quantiles")
        return found

    def _omissions(self, omitted: Mapping[str, str]) -> list[Block]:
        notes = [self._say("omitted", what=what, why=why) for what, why in omitted.items()]
        return [Heading(self._words("answers.omissions"), 3), *notes] if notes else []

    def length(self, it: LengthSummary) -> list[Block]:
        words = self._words
        blocks = list(self._headline(it))
        if it.by:
            for key in ("exactly", "within"):
                blocks.append(
                    self._say(
                        key,
                        n=words.grouped(it.by.n),
                        unit=it.unit,
                        **self._stated(getattr(it.by, key)),
                    )
                )
        if it.variance_if_finished is not None:
            spread = {"sd": it.sd, "variance": it.variance}
            if isinstance(it.mean, Infinite):
                spread = {"variance_if_finished": it.variance_if_finished}
            rows = [[self._label(key), *self._cells(number)] for key, number in spread.items()]
            rows += [[label, time, ""] for label, time in self._times(it).items()]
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
        return self._label(
            "last" if square == board.squares else "trap" if square in board.traps else "stop",
            square=square,
        )

    def absorption(self, board: Board, ends: Absorption) -> list[Block]:
        last = board.squares
        rows = [[self._end(board, square), *self._cells(chance)] for square, chance in ends.items()]
        rows.append([self._label("never_ends"), *self._cells(ends.never)])
        headline = self._words("answers.absorbed", square=last, **self._stated(ends[last]))
        return [Heading(headline, 3), Table([*self._labels("ends_on", "chance"), ""], rows, "l")]

    def odds(self, it: OddsSummary) -> list[Block]:
        words, seats = self._words, range(1, len(it.win) + 1)
        key = "answers.chair_wins" if it.roll_off else "answers.seat_wins"
        blocks: list[Block] = [
            Heading(words(key, players=len(seats), **self._stated(it.win[0])), 3)
        ]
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
            blocks += [Heading(words("answers.places"), 3), Table(header, rows)]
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
            turns, rolls = map(self._times, both)
            rows += [[label, turns[label], rolls[label]] for label in turns]
            blocks.append(Table(["", "turns", "rolls"], rows, "lr"))
        if isinstance(it.turns.mean, Infinite):
            blocks.append(self.absorption(board, it.absorption)[1])
        else:
            blocks.append(self._say("always_ends", square=board.squares))
        if it.odds:
            seats = range(max(it.odds))
            header = [
                self._label("players"),
                *(self._label("seat_wins", seat=seat + 1) for seat in seats),
            ]
            rows = [
                [
                    str(count),
                    *(words.decimal(each.win[seat]) if seat < count else "" for seat in seats),
                ]
                for count, each in it.odds.items()
            ]
            blocks.append(Table(header, rows, "rl"))
            if words.long_fractions:
                blocks.append(self._say("seat_wins", players=2, **self._stated(it.odds[2].win[0])))
        return blocks + self._omissions(it.turns.omitted | it.omitted)

    def _figure(self, number: Number) -> str:
        """For a crowded table: a fraction if they were demanded, and otherwise a decimal."""
        return (
            str(number)
            if self._words.long_fractions and isinstance(number, Exact)
            else self._words.decimal(number)
        )

    def squares(self, board: Board, table: Mapping[int, Square], after: int | None) -> list[Block]:
        header = self._labels("square", "turns_left", "finish", "visits")
        header += [] if after is None else [self._label("here", count=after)]
        rows = [
            [
                str(square),
                *(self._figure(it) for it in vars(row).values() if it is not None),
                self._note(board, square),
            ]
            for square, row in table.items()
        ]
        return [Table([*header, ""], rows, "rl"), self._say("squares_legend")]

    def _note(self, board: Board, square: int) -> Text:
        if square in board.jumps:
            return self._label(
                "ladder_to" if square in board.ladders else "snake_to", square=board.jumps[square]
            )
        return (
            self._label("is_trap")
            if square in board.traps
            else self._label("is_miss")
            if square in board.miss_turn
            else ""
        )

    def jumps(
        self, table: Mapping[int, Jump], mean: Number, declined: Sequence[int]
    ) -> list[Block]:
        words = self._words
        if not table:
            return [Heading(words("answers.no_jumps"), 3)]
        key = "answers.jumps_never" if isinstance(mean, Infinite) else "answers.jumps"
        blocks: list[Block] = [Heading(words(key, **self._stated(mean)), 3)]
        odd = {at: it.to for at, it in table.items() if it.effect == (1 if it.to > at else -1)}
        for key, up in (("bad_ladders", True), ("good_snakes", False)):
            if found := [f"{at}→{to}" for at, to in odd.items() if (to > at) == up]:
                blocks.append(self._say(key, jumps=words.listed(found), count=len(found)))
        rows = []
        for at, it in table.items():
            effect = self._label(
                "declined" if at in declined else ("neutral", "lengthens", "shortens")[it.effect]
            )
            figures = map(self._figure, (it.uses, it.hit, it.mean_without))
            kind = self._label("ladder" if it.to > at else "snake")
            rows.append(
                [
                    kind,
                    str(at),
                    str(it.to),
                    *figures,
                    Strong((effect, " !")) if at in odd else effect,
                ]
            )
        return [
            *blocks,
            Table(
                ["", *self._labels("from", "to", "uses", "hit", "mean_without", "effect")],
                rows,
                "lrrl",
            ),
        ]

    def comparison(self, rows: Sequence[Compared], others: Sequence[Setting]) -> list[Block]:
        """`others` are the boards after the first, whose rules must be stated too."""
        words, unit = self._words, rows[0].summary.unit
        best = [row for row in rows if row.best]
        headline = words("answers.none_best")
        if best:
            mean = words.decimal(best[0].summary.mean)
            headline = words(
                "answers.best", labels=words.listed(it.label for it in best), value=mean, unit=unit
            )
        cells = []
        for label, _, it, marked in rows:
            times = list(self._times(it).values())
            figures = [
                self._figure(it.mean),
                words.decimal(it.sd, 6),
                times[0],
                times[3],
                times[5],
                words.percent(it.finish),
            ]
            cells.append(
                [
                    Strong(label) if marked else label,
                    *figures,
                    Strong(self._label("best")) if marked else "",
                ]
            )
        header = [
            "",
            self._label("mean_in", unit=unit),
            *self._labels("sd_short", "shortest", "median_short"),
        ]
        header += [self._label("quantile", percent=90), self._label("finish"), ""]
        banners = [line for setting in others for line in banner(setting, words)]
        return [*banners, Heading(headline, 3), Table(header, cells, "llrrrrrl")]

    def soundness(self, board: Board, warnings: int) -> list[Block]:
        counts = {
            key: len(getattr(board, key)) for key in ("ladders", "snakes", "traps", "miss_turn")
        }
        parts = [
            self._words(f"answers.count_{key}", count=count)
            for key, count in counts.items()
            if count or key in ("ladders", "snakes")
        ]
        key = "answers.warned" if warnings else "answers.sound"
        return [Heading(self._words(key, parts=self._words.listed(parts), count=warnings), 3)]
