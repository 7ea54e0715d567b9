"""Each answer as a record, with the keys that JSON promises."""

from collections.abc import Sequence
from dataclasses import asdict

from ...basics.errors import InputError
from ...basics.numbers import Exact, integer_text
from ...model.telling import Move
from ...queries.absorption import Absorption
from ...queries.analysis import Analysis
from ...queries.chain_answers import ChainAnalysis
from ...queries.comparison import Comparison
from ...queries.compiled import CompiledGame
from ...queries.counts import CountSummary
from ...queries.jumps import JumpTable
from ...queries.length import LengthSummary
from ...queries.matrix import Matrix
from ...queries.odds import OddsSummary
from ...queries.soundness import Soundness
from ...queries.squares import SquareTable
from ...queries.strategy import Strategy
from ...verification.verdict import Verdict, Verdicts
from .formats import Record

_LENGTH_KEYS = (
    "finish",
    "mean",
    "variance",
    "sd",
    "mean_if_finished",
    "variance_if_finished",
    "shortest",
    "mode",
)


def _present(**parts: object) -> Record:
    """The keys that are left out when there is nothing to say."""
    return {key: part for key, part in parts.items() if part not in (None, [], {})}


def game(compiled: CompiledGame) -> Record:
    record: Record = {"board": compiled.board.to_dict(), "rules": compiled.rules.to_dict()}
    return record | {"declined": compiled.declined} if compiled.rules.climb == "best" else record


def length(summary: LengthSummary) -> Record:
    start = summary.start if summary.subject else list(map(str, summary.start))
    record = {"unit": summary.unit, "players": len(start), "from": start, "until": summary.until}
    record |= {key: getattr(summary, key) for key in _LENGTH_KEYS}
    record |= {"median": summary.quantiles["0.5"], "quantiles": summary.quantiles}
    if by := summary.by:
        record |= {"by": by.n, "exactly": by.exactly, "within": by.within}
    polynomials = zip(("numerator", "denominator"), summary.generating_function or (), strict=False)
    return record | _present(
        table=[row._asdict() for row in summary.table],
        shortest_game=list(map(_turn, summary.shortest_game)),
        generating_function={name: list(map(integer_text, own)) for name, own in polynomials},
        omitted=summary.omitted,
    )


def _turn(moves: Sequence[Move]) -> Record:
    rolls = [move.throw.total for move in moves if move.throw]
    return {"from": moves[0].square, "rolls": rolls, "to": moves[-1].rest}


def count(summary: CountSummary) -> Record:
    starts, table = summary.subject.starts, [row._asdict() for row in summary.table]
    record = {"of": summary.of, "players": len(starts), "from": starts, "mean": summary.mean}
    return record | _present(variance=summary.variance, none=summary.none, table=table)


def absorption(ends: Absorption) -> Record:
    return {"absorbed": ends, "never": ends.never}


def odds(summary: OddsSummary) -> Record:
    starts, orders = summary.subject.starts, summary.orders or {}
    record: Record = {"players": len(starts), "from": starts, "roll_off": summary.roll_off}
    record |= {"win": summary.win, "nobody": summary.nobody, "places": summary.places}
    if summary.is_fairest is not None:
        record["exhaustive"] = summary.is_fairest
    return record | _present(orders={",".join(map(str, order)): p for order, p in orders.items()})


def analysis(found: Analysis) -> Record:
    return {
        "turns": length(found.turns),
        "rolls": length(found.rolls),
        "until_end": found.until_end,
        "absorb": absorption(found.absorption),
        "odds": {players: odds(each) for players, each in found.odds.items()},
    } | _present(omitted=found.omitted)


def squares(table: SquareTable) -> Record:
    return {
        "unit": "turns",
        "squares": {square: _present(**vars(row)) for square, row in table.items()},
    }


def jumps(table: JumpTable) -> Record:
    return {
        "unit": "turns",
        "mean": table.mean,
        "jumps": {at: vars(jump) for at, jump in table.items()},
    }


def strategy(found: Strategy) -> Record:
    choices = {label: row._asdict() for label, row in found.items()}
    return {"unit": "turns", "mean": found.mean, "strategy": choices}


def soundness(warnings: Soundness) -> Record:
    return {"warnings": warnings}


def comparison(found: Comparison) -> Record:
    rows = [
        {"label": row.label, "best": row.best, **length(row.length), "win": row.win}
        | game(row.subject.game)
        for row in found.rows
    ]
    return {"rows": rows} | _present(
        target=found.target and Exact(found.target), omitted=found.omitted
    )


def chain(found: ChainAnalysis) -> Record:
    return {
        "states": list(map(str, found.states)),
        "from": str(found.start),
        "classes": [
            each._asdict() | {"states": list(map(str, each.states))} for each in found.classes
        ],
        "steps": found.steps,
        "absorbed": found.absorbed,
        "stationary": found.stationary,
    } | _present(
        length=found.length and length(found.length),
        after=found.after,
        here=found.here,
        omitted=found.omitted,
    )


def matrix(found: Matrix) -> Record:
    record: Record = {"step": found.step, **found.form._asdict(), "states": found.states}
    if found.form.part in "RB":
        record["targets"] = found.targets
    return record | {"entries": [(row, column, str(p)) for row, column, p in found.entries()]}


def verdict(found: Verdict) -> Record:
    keys = "pvalue", "alpha", "games", "unit", "players", "read_as", "expected_mean"
    record = {
        "verdict": "consistent" if found.ok else "inconsistent",
        **{key: getattr(found, key) for key in keys},
        "tests": [asdict(test) for test in found.tests],
        "detectable": found.detectable,
        "detectable_in": found.detectable_in,
        "causes": [asdict(cause) for cause in found.causes],
        "conclusive": found.conclusive,
        "first_wrong": found.first_wrong and asdict(found.first_wrong),
        "notes": found.notes,
    }
    return record | {"wrong": wrong_entries(found)} if found.evidence == "matrix" else record


def wrong_entries(found: Verdict) -> list[Record]:
    def state(label: str) -> int | str:
        return int(label) if label.isdigit() else label

    return [
        {
            "from": state(each.source),
            "to": state(each.target),
            "given": each.given,
            "right": each.right,
        }
        for each in found.wrong
    ]


def verdicts(found: Verdicts) -> Record:
    def entry(outcome: Verdict | InputError) -> Record:
        if isinstance(outcome, InputError):
            return {"error": "\n".join(outcome.lines(as_flags=True))}
        return verdict(outcome)

    return {"results": [{"file": file} | entry(outcome) for file, outcome in found.results]}
