"""How long a game lasts, and how often something happens in it."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from ...basics.numbers import Infinite, integer_text
from ...model.telling import Move
from ...queries.counts import CountSummary
from ...queries.length import QUANTILES, LengthSummary
from ...queries.listing import Bin, Chances
from ...spec.board import Board
from ..words import Words
from .blocks import Atom, Bars, Block, Formulas, Math, Power, Symbol, Table, Text
from .rules import move_in_words


def length_answer(summary: LengthSummary, words: Words) -> Iterator[Block]:
    unit = words.unit(summary.unit)
    yield from headline(summary, words)
    yield from chances_by(summary, words)
    if summary.variance_if_finished is not None:
        spread = {"sd": summary.sd, "variance": summary.variance}
        if isinstance(summary.mean, Infinite):
            spread = {"variance_if_finished": summary.variance_if_finished}
        rows = [[*words.labels(key), *words.cells(number)] for key, number in spread.items()]
        yield Table(
            ["", unit, ""], rows + [[*row, ""] for row in whole_figures(words, summary)], "lrl"
        )
    if summary.shortest_game and summary.subject:
        yield from _route(summary.shortest_game, summary.subject.game.board, words)
    if summary.generating_function:
        yield words.headline("answers.generating_function", unit=unit)
        polynomials = zip("PQ", summary.generating_function, strict=True)
        yield Formulas([Math(Symbol(name), "=", *_polynomial(own)) for name, own in polynomials])
    yield from _listed(summary.table, summary.bins, unit, words)
    yield from omissions(summary.omitted, words)


def headline(summary: LengthSummary, words: Words) -> Iterator[Block]:
    """A chain that is not a board has walks, not games."""
    seats, section = len(summary.start), "answers" if summary.subject else "answers.chain"
    about: dict[str, Text] = {
        "game": words(f"answers.game_{'alone' if seats == 1 else summary.until}", players=seats),
        "start": str(summary.start[0]),
        "unit": words.unit(summary.unit, summary.mean_if_finished),
    }
    if summary.mean_if_finished is None:
        yield words.headline(f"{section}.never", **about)
    elif isinstance(summary.mean, Infinite):
        yield words.headline(f"{section}.maybe", **about | {"unit": words.unit(summary.unit)})
        yield words.paragraph(f"{section}.finish", **words.stated(summary.finish))
        yield words.paragraph(
            f"{section}.mean_if_finished", **about, **words.stated(summary.mean_if_finished)
        )
    else:
        yield words.headline(f"{section}.mean", **about, **words.stated(summary.mean))


def chances_by(summary: LengthSummary, words: Words) -> Iterator[Block]:
    if by := summary.by:
        when = {"n": words.grouped(by.n), "unit": words.unit(summary.unit, by.n)}
        yield words.paragraph("answers.exactly", **when, **words.stated(by.exactly))
        yield words.paragraph("answers.within", **when, **words.stated(by.within))


def whole_figure(summary: LengthSummary, figure: str, words: Words) -> str:
    """The shortest game, the mode, or the quantile for a share."""
    is_quantile = figure in summary.quantiles
    time = summary.quantiles[figure] if is_quantile else getattr(summary, figure)
    if time is not None:
        return words.grouped(time)
    is_omitted = ("quantiles" if is_quantile else figure) in summary.omitted
    return words.phrase("label.left_out" if is_omitted else "label.never")


def whole_figures(words: Words, *summaries: LengthSummary) -> list[list[Text]]:
    """A row for each whole-number figure, with a column for each summary."""
    labels = {figure: words(f"label.{figure}") for figure in ("shortest", "mode")}
    for share in QUANTILES:
        key = "label.median" if share == "0.5" else "label.quantile"
        labels[share] = words(key, percent=round(100 * float(share)))
    return [
        [label, *(whole_figure(summary, figure, words) for summary in summaries)]
        for figure, label in labels.items()
    ]


def omissions(omitted: Mapping[str, str], words: Words) -> Iterator[Block]:
    if omitted:
        yield words.headline("answers.omissions")
    for what, why in omitted.items():
        yield words.paragraph("answers.omitted", what=what, why=why)


def _route(turns: Sequence[Sequence[Move]], board: Board, words: Words) -> Iterator[Block]:
    rows: list[list[Text]] = [
        [
            str(turn),
            str(move.square),
            str(move.throw.total) if move.throw else "",
            move_in_words(move, board, words),
        ]
        for turn, moves in enumerate(turns, start=1)
        for move in moves
    ]
    yield words.headline("answers.shortest_game")
    yield Table(words.labels("turn", "from", "throw", "what"), rows, "rrrl")


def _polynomial(coefficients: Sequence[int]) -> list[Atom]:
    terms: list[Atom] = []
    for power, coefficient in enumerate(coefficients):
        if coefficient:
            terms.append("−" if coefficient < 0 else "+")
            terms += [integer_text(abs(coefficient))] * (abs(coefficient) != 1 or not power)
            terms += (Symbol("z"), Power(str(power)))[:power]
    return terms[terms[0] == "+" :] if terms else [0]


def _listed(
    table: Sequence[Chances], bins: Sequence[Bin], heading: Text, words: Words
) -> Iterator[Block]:
    if table:
        exactly, within = words.labels("exactly", "within")
        rows = [[words.grouped(n), *words.cells(pmf), *words.cells(cdf)] for n, pmf, cdf in table]
        yield Table([heading, exactly, "", within, ""], rows, "rl")
    elif bins:
        tallest = max(float(each.chance) for each in bins) or 1
        yield Bars(
            [
                (_span(low, high, words), float(p) / tallest, words.percent(p, 3))
                for low, high, p in bins
            ]
        )


def _span(low: int, high: int, words: Words) -> str:
    """A histogram's edges are round, so long ones lose nothing in powers of ten."""
    if high > 10**9:
        return words.plain("label.up_to", value=words.local(f"{Decimal(high).normalize():g}"))
    return "–".join(map(words.grouped, sorted({low, high})))


def count_answer(summary: CountSummary, words: Words) -> Iterator[Block]:
    seats, of, board = len(summary.subject.starts), summary.of, summary.subject.game.board
    kind = of if isinstance(of, str) else "jump" if of in board.jumps else "square"
    things = words(f"answers.counted.{kind}", square=str(of))
    who = words("answers.count_of", count=seats)
    if isinstance(summary.mean, Infinite):
        yield words.headline("answers.count_infinite", things=things)
    else:
        yield words.headline("answers.count", things=things, who=who, **words.stated(summary.mean))
    if summary.none is not None and summary.variance is not None:
        yield words.paragraph("answers.count_none", **words.stated(summary.none))
        if not isinstance(summary.variance, Infinite):
            yield words.paragraph("answers.count_variance", **words.stated(summary.variance))
    yield from _listed(summary.table, summary.bins, words("label.count"), words)
