"""A verification, as a document."""

from ..verification.verdict import Verdict
from .document import Block, Heading, Paragraph, Strong, Table, Text
from .words import Words


def verdict_document(verdict: Verdict, words: Words) -> list[Block]:
    def say(key: str, **values: "Text | int") -> Paragraph:
        return Paragraph(words(f"verify.{key}", **values))

    games = words("verify.games", games=words.grouped(verdict.games), count=verdict.games)
    pvalue = words.chance_of_error(verdict.pvalue)
    outcome = "consistent" if verdict.ok else "inconsistent" if verdict.pvalue else "impossible"
    blocks: list[Block] = [Paragraph(verdict.read_as)] if verdict.read_as else []
    mean = words.decimal(verdict.expected_mean, 6)
    blocks.append(say("counted", games=games, unit=verdict.unit, count=verdict.players, mean=mean))
    blocks.append(Heading(words(f"verify.{outcome}", pvalue=pvalue, alpha=f"{verdict.alpha:g}"), 3))
    if wrong := verdict.first_wrong:
        blocks.append(say("first_wrong", line=wrong.line, message=wrong.message))
    if verdict.ok and verdict.detectable is not None:
        size = f"{verdict.detectable * (100 if verdict.detectable_in == 'win' else 1):.3g}"
        more = words.grouped(4 * verdict.games)
        blocks.append(
            say(f"detectable_{verdict.detectable_in}", size=size, unit=verdict.unit, games=more)
        )
    if not verdict.ok and not verdict.causes:
        blocks.append(say("no_cause"))
    elif not verdict.ok:
        best, *others = verdict.causes
        blocks.append(say("cause", name=best.name, mean=f"{best.mean:#.6g}", unit=verdict.unit))
        if others:
            rows = [[it.name, f"{it.mean:#.6g}", words.chance_of_error(it.pvalue)] for it in others]
            blocks.append(
                Table([words("verify.alike"), words("label.mean"), words("verify.fit")], rows, "lr")
            )
    findings: list[list[Text]] = []
    for test in verdict.tests:
        chance = words.chance_of_error(test.pvalue)
        findings.append(
            [test.name, Strong(chance) if test.pvalue <= verdict.alpha else chance, test.finding]
        )
    blocks.append(
        Table([words(f"verify.{key}") for key in ("test", "pvalue", "finding")], findings, "lrl")
    )
    return blocks + [Paragraph(note) for note in verdict.notes]
