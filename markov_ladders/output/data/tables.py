"""Each answer as flat rows, for CSV and for pandas."""

from itertools import zip_longest

from ...basics.errors import InputError, worded
from ...queries.absorption import Absorption
from ...queries.analysis import Analysis
from ...queries.chain_answers import ChainAnalysis
from ...queries.comparison import Comparison
from ...queries.counts import CountSummary
from ...queries.jumps import JumpTable
from ...queries.length import LengthSummary
from ...queries.odds import OddsSummary
from ...queries.soundness import Soundness
from ...queries.squares import SquareTable
from ...queries.strategy import Strategy
from ...verification.verdict import Verdict, Verdicts
from ..documents.by_square import square_figures
from . import records
from .formats import Record


def _length_row(summary: LengthSummary) -> Record:
    record = records.length(summary)
    flat = {key: part for key, part in record.items() if not isinstance(part, dict | list | tuple)}
    return flat | {f"quantile_{share}": time for share, time in summary.quantiles.items()}


def length(summary: LengthSummary) -> list[Record]:
    rows = [{summary.unit: n, "exactly": pmf, "within": cdf} for n, pmf, cdf in summary.table]
    return rows or [_length_row(summary)]


def count(summary: CountSummary) -> list[Record]:
    rows = [{"count": n, "exactly": pmf, "within": cdf} for n, pmf, cdf in summary.table]
    return rows or [{key: part for key, part in records.count(summary).items() if key != "from"}]


def absorption(ends: Absorption) -> list[Record]:
    key = "square" if ends.subject else "state"
    return [{key: end, "chance": chance} for end, chance in [*ends.items(), ("never", ends.never)]]


def odds(summary: OddsSummary) -> list[Record]:
    if summary.orders is not None:
        return [
            {"order": ",".join(map(str, order)), "chance": p} for order, p in summary.orders.items()
        ]
    nobody = {"nobody": summary.nobody} if summary.may_be_drawn else {}
    return [
        {"seat": seat + 1, "from": summary.subject.starts[seat], "win": summary.win[seat]}
        | {f"place_{place}": chance for place, chance in enumerate(places, start=1)}
        | nobody
        for seat, places in enumerate(summary.places)
    ]


def analysis(found: Analysis) -> list[Record]:
    return [_length_row(found.turns), _length_row(found.rolls)]


def squares(table: SquareTable) -> list[Record]:
    return [{"square": square, **row} for square, row in square_figures(table).items()]


def jumps(table: JumpTable) -> list[Record]:
    return [{"from": at, **vars(jump)} for at, jump in table.items()]


def strategy(found: Strategy) -> list[Record]:
    return [
        {"state": label, "option": option, "chosen": option == row.choice, "mean": mean}
        for label, row in found.items()
        for option, mean in row.means.items()
    ]


def soundness(warnings: Soundness) -> list[Record]:
    return [{"warning": warning} for warning in warnings]


def comparison(found: Comparison) -> list[Record]:
    seats = range(1, max(len(row.win or ()) for row in found.rows) + 1)
    return [
        {"label": row.label, "best": row.best, **_length_row(row.length)}
        | {f"win_{seat}": chance for seat, chance in zip_longest(seats, row.win or ())}
        for row in found.rows
    ]


def chain(found: ChainAnalysis) -> list[Record]:
    classes = {
        state: (number, each)
        for number, each in enumerate(found.classes, 1)
        for state in each.states
    }
    settled = {state: chance for own in found.stationary for state, chance in own.items()}
    return [
        {"state": str(state), "class": number, "closed": own.closed, "period": own.period}
        | {"steps": found.steps[state], "stationary": settled.get(state)}
        | {
            f"absorbed_{end}": found.absorbed.get(state, {}).get(end)
            for end in found.absorbed[found.start]
        }
        | ({"here": found.here[state]} if found.here else {})
        for state in found.states
        for number, own in [classes[state]]
    ]


def verdict(found: Verdict) -> list[Record]:
    return records.wrong_entries(found) or [_submission(found.file, found)]


def verdicts(found: Verdicts) -> list[Record]:
    return [_submission(file, outcome) for file, outcome in found.results]


def _submission(file: str, outcome: Verdict | InputError) -> Record:
    if isinstance(outcome, InputError):
        finding = worded(outcome.faults[0].message, as_flags=True)
        return {
            "file": file,
            "verdict": "error",
            **dict.fromkeys(("games", "pvalue", "conclusive")),
            "finding": finding,
        }
    return {
        "file": file,
        "verdict": "consistent" if outcome.ok else "inconsistent",
        "games": outcome.games,
        "pvalue": outcome.pvalue,
        "conclusive": outcome.conclusive,
        "finding": outcome.diagnosis,
    }
