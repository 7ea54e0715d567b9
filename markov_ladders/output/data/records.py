"""Each answer as a record, with the keys that JSON and CSV promise."""

from collections.abc import Sequence
from dataclasses import asdict

from ...basics.errors import InputError
from ...queries.absorption import Absorption
from ...queries.comparison import Compared
from ...queries.compiled import CompiledGame
from ...queries.matrix import Matrix
from ...queries.summaries import Analysis, LengthSummary, OddsSummary
from ...verification.verdict import Verdict
from .formats import Record


def game(compiled: CompiledGame) -> Record:
    record: Record = {"board": compiled.board.to_dict(), "rules": compiled.rules.to_dict()}
    return record | {"declined": compiled.declined} if compiled.rules.climb == "best" else record


def length(it: LengthSummary) -> Record:
    keys = "finish mean variance sd mean_if_finished variance_if_finished shortest mode".split()  # noqa: SIM905
    record = {"unit": it.unit, "players": len(it.start), "from": it.start, "until": it.until}
    record |= {key: getattr(it, key) for key in keys}
    record |= {"median": it.quantiles["0.5"], "quantiles": it.quantiles}
    if it.by:
        record |= {"by": it.by.n, "exactly": it.by.exactly, "within": it.by.within}
    if it.table:
        record["table"] = [row._asdict() for row in it.table]
    return record | {"omitted": it.omitted} if it.omitted else record


def length_row(it: LengthSummary) -> Record:
    """For CSV, which has no place for anything nested."""
    record = length(it)
    flat = {
        key: value for key, value in record.items() if not isinstance(value, dict | list | tuple)
    }
    return flat | {f"quantile_{share}": time for share, time in it.quantiles.items()}


def fields(result: object) -> Record:
    return {key: value for key, value in vars(result).items() if value is not None}


def odds_rows(it: OddsSummary) -> list[Record]:
    if it.orders is not None:
        return [{"order": ",".join(map(str, order)), "chance": p} for order, p in it.orders.items()]
    return [
        {"seat": seat + 1, "from": it.start[seat], "win": it.win[seat]}
        | {f"place_{place}": chance for place, chance in enumerate(places, start=1)}
        for seat, places in enumerate(it.places)
    ]


def absorption(ends: Absorption) -> Record:
    return {"absorbed": ends, "never": ends.never}


def odds(it: OddsSummary) -> Record:
    record: Record = {"players": len(it.start), "from": it.start, "roll_off": it.roll_off}
    record |= {"win": it.win, "nobody": it.nobody, "places": it.places}
    if it.orders is not None:
        record["orders"] = {
            ",".join(map(str, order)): chance for order, chance in it.orders.items()
        }
    return record


def analysis(it: Analysis) -> Record:
    record = {
        "turns": length(it.turns),
        "rolls": length(it.rolls),
        "absorb": absorption(it.absorption),
        "odds": {players: odds(each) for players, each in it.odds.items()},
    }
    return record | {"omitted": it.omitted} if it.omitted else record


def comparison(rows: Sequence[Compared]) -> Record:
    return {
        "rows": [
            {"label": it.label, "best": it.best, **length(it.summary), **game(it.compiled)}
            for it in rows
        ]
    }


def matrix(it: Matrix) -> Record:
    record: Record = {
        "step": it.step,
        "part": it._part,
        "power": it._power,
        "transposed": it._transposed,
        "states": it.states,
    }
    if it._part == "R":
        record["targets"] = it.targets
    return record | {"entries": [(row, column, str(p)) for row, column, p in it.entries()]}


def verdict(it: Verdict) -> Record:
    keys = "pvalue", "alpha", "games", "unit", "players", "read_as", "expected_mean"
    record = {
        "verdict": "consistent" if it.ok else "inconsistent",
        **{key: getattr(it, key) for key in keys},
        "tests": [asdict(test) for test in it.tests],
        "detectable": it.detectable,
        "detectable_in": it.detectable_in,
        "causes": [asdict(cause) for cause in it.causes],
        "conclusive": it.conclusive,
        "first_wrong": it.first_wrong and asdict(it.first_wrong),
        "notes": it.notes,
    }
    return record | {"wrong": wrong_entries(it)} if it.evidence == "matrix" else record


def wrong_entries(it: Verdict) -> list[Record]:
    def state(label: str) -> int | str:
        return int(label) if label.isdigit() else label

    return [
        {
            "from": state(each.source),
            "to": state(each.target),
            "given": each.given,
            "right": each.right,
        }
        for each in it.wrong
    ]


def submission_row(file: str, outcome: Verdict | InputError) -> Record:
    if isinstance(outcome, InputError):
        blank = dict.fromkeys(("games", "pvalue", "conclusive"))
        return {"file": file, "verdict": "error", **blank, "finding": outcome.faults[0].message}
    return {
        "file": file,
        "verdict": "consistent" if outcome.ok else "inconsistent",
        "games": outcome.games,
        "pvalue": outcome.pvalue,
        "conclusive": outcome.conclusive,
        "finding": outcome.diagnosis,
    }
