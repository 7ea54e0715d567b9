"""The analysis of any chain."""

from collections.abc import Hashable, Iterator

from ...basics.numbers import Number
from ...queries.chain_answers import ChainAnalysis, StateClass
from ..words import Words
from .blocks import Block, Paragraph, Table, Text
from .lengths import chances_by, headline, omissions

MOST_ROWS = 200
MOST_ENDS = 6


def chain_banner(analysis: ChainAnalysis, words: Words) -> Paragraph:
    name, count = analysis.name or words.phrase("answers.chain.unnamed"), len(analysis.states)
    return words.paragraph(
        "answers.chain.banner", name=name, states=words.grouped(count), count=count
    )


def chain_answer(analysis: ChainAnalysis, words: Words) -> Iterator[Block]:
    if length := analysis.length:
        yield from headline(length, words)
        yield from chances_by(length, words)
    else:
        yield words.headline("answers.chain.no_absorbing")
    classes = [_class(each, words) for each in analysis.classes[:MOST_ROWS]]
    yield Table(words.labels("class", "kind", "period"), classes, "llr")
    columns = _columns(analysis, words)
    rows = [
        [
            str(state),
            *(_figure(column[state], words) if state in column else "" for _, column in columns),
        ]
        for state in analysis.states[:MOST_ROWS]
    ]
    yield Table([words("label.state"), *(heading for heading, _ in columns)], rows, "l")
    if analysis.states[MOST_ROWS:] or len(analysis.absorbed[analysis.start]) > MOST_ENDS:
        yield words.paragraph("answers.chain.abridged", rows=MOST_ROWS, ends=MOST_ENDS)
    yield from omissions(analysis.omitted, words)


def _class(found: StateClass, words: Words) -> list[Text]:
    kind = "transient" if not found.closed else "closed" if found.states[1:] else "absorbing"
    period = "" if found.period is None or kind == "absorbing" else str(found.period)
    return [words.listed(map(str, found.states), most=8), *words.labels(kind), period]


def _columns(analysis: ChainAnalysis, words: Words) -> list[tuple[Text, dict[Hashable, Number]]]:
    ends, columns = analysis.absorbed[analysis.start], []
    settled = {state: p for own in analysis.stationary if len(own) > 1 for state, p in own.items()}
    if not all(each.closed for each in analysis.classes):
        columns.append(
            (words("label.steps_to_closed" if settled else "label.steps_left"), analysis.steps)
        )
    likeliest = sorted(ends, key=ends.__getitem__, reverse=True)[:MOST_ENDS]
    for end in (end for end in ends if end in likeliest):
        chances = {state: row[end] for state, row in analysis.absorbed.items()}
        columns.append((words("label.ends_in", state=str(end)), chances))
    if settled:
        columns.append((words("label.stationary"), settled))
    if analysis.here is not None:
        columns.append((words("label.here", count=analysis.after or 0), analysis.here))
    return columns


def _figure(number: Number, words: Words) -> str:
    """A fraction if it is short, and otherwise a rounded decimal."""
    return str(number) if words.is_short(number) else f"≈{words.decimal(number)}"
