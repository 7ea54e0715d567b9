"""A verification, as a document."""

from collections import Counter
from collections.abc import Iterator

from ...verification.verdict import Verdict, Verdicts
from ..data import tables
from ..words import Words
from .blocks import Block, Heading, Paragraph, Strong, Table, Text

SHOWN_ENTRIES = 20


def verdict_answer(verdict: Verdict, words: Words) -> list[Block]:
    blocks: list[Block] = [Paragraph(verdict.read_as)] if verdict.read_as else []
    blocks += (_of_matrix if verdict.evidence == "matrix" else _of_games)(verdict, words)
    return blocks + [Paragraph(note) for note in verdict.notes]


def _say(words: Words, key: str, **values: "Text | int") -> Paragraph:
    return Paragraph(words(f"verify.{key}", **values))


def _of_games(verdict: Verdict, words: Words) -> Iterator[Block]:
    games = words("verify.games", games=words.grouped(verdict.games), count=verdict.games)
    mean = words.decimal(verdict.expected_mean, 6)
    yield _say(words, "counted", games=games, unit=verdict.unit, count=verdict.players, mean=mean)
    pvalue = words.chance_of_error(verdict.pvalue)
    differs = pvalue != words.chance_of_error(min(test.pvalue for test in verdict.tests))
    outcome = "consistent" if verdict.ok else "inconsistent" if verdict.pvalue else "impossible"
    allowing = words("verify.allowing") if differs else ""
    yield Heading(
        words(f"verify.{outcome}", pvalue=pvalue, allowing=allowing, alpha=f"{verdict.alpha:g}"), 3
    )
    if wrong := verdict.first_wrong:
        yield _say(words, "first_wrong", line=wrong.line, message=wrong.message)
    if verdict.ok and verdict.detectable is not None:
        size = f"{verdict.detectable * (100 if verdict.detectable_in == 'win' else 1):.3g}"
        more = words.grouped(4 * verdict.games)
        key = f"detectable_{verdict.detectable_in}"
        yield _say(words, key, size=size, unit=verdict.unit, games=more)
    yield from _causes(verdict, words, prefix="")
    findings: list[list[Text]] = []
    for test in verdict.tests:
        chance = words.chance_of_error(test.pvalue)
        stressed = Strong(chance) if test.pvalue <= verdict.alpha else chance
        findings.append([test.name, stressed, test.finding])
    yield Table([words(f"verify.{key}") for key in ("test", "pvalue", "finding")], findings, "lrl")


def _causes(verdict: Verdict, words: Words, prefix: str) -> Iterator[Block]:
    """One cause is announced only if the evidence singles it out."""
    if verdict.conclusive:
        best = verdict.causes[0]
        yield _say(
            words, f"{prefix}cause", name=best.name, mean=f"{best.mean:#.6g}", unit=verdict.unit
        )
    elif verdict.causes:
        rows = [
            [cause.name, f"{cause.mean:#.6g}", words.chance_of_error(cause.pvalue)]
            for cause in verdict.causes
        ]
        yield _say(words, "several", count=len(rows))
        yield Table([words("verify.alike"), words("label.mean"), words("verify.fit")], rows, "lr")
        yield _say(words, f"to_tell.{verdict.evidence}")
    elif verdict.diagnosed:
        yield _say(words, f"{prefix}no_cause")


def _of_matrix(verdict: Verdict, words: Words) -> Iterator[Block]:
    wrong = verdict.wrong
    if not wrong:
        yield Heading(words("verify.matrix.consistent"), 3)
        return
    yield Heading(words("verify.matrix.inconsistent", count=len(wrong), square=wrong[0].source), 3)
    yield from _causes(verdict, words, prefix="matrix.")
    rows = [
        [
            each.source,
            each.target,
            f"{each.given:.6g}",
            words.decimal(each.right, 6),
            words.fraction(each.right),
        ]
        for each in wrong[:SHOWN_ENTRIES]
    ]
    keys = "label.from", "label.to", "verify.matrix.given", "verify.matrix.right"
    yield Table([*map(words, keys), ""], rows, "rrlll")
    if wrong[SHOWN_ENTRIES:]:
        yield _say(words, "matrix.more", count=len(wrong) - SHOWN_ENTRIES)


def submissions_answer(verdicts: Verdicts, words: Words) -> list[Block]:
    """A line for each file, from the rows that CSV gets too."""
    rows = tables.verdicts(verdicts)
    counts = Counter(row["verdict"] for row in rows)
    tally = {key: counts[key] for key in ("consistent", "inconsistent")}
    cells = [
        [
            row["file"],
            row["verdict"],
            "" if row["games"] is None else words.grouped(row["games"]),
            "" if row["pvalue"] is None else words.chance_of_error(row["pvalue"]),
            row["finding"],
        ]
        for row in rows
    ]
    header = [
        words(f"verify.{key}") for key in ("file", "verdict", "games_column", "pvalue", "what")
    ]
    headline = Heading(words("verify.submissions", errors=counts["error"], **tally), 3)
    return [headline, Table(header, cells, "llrrl")]
