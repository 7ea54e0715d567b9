"""Answers for programs: JSON, CSV and the clean form of a board file."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

from ..basics.numbers import Approximate, Exact, Infinite, Number, to_float
from ..basics.text import visible
from ..queries.absorption import Absorption
from ..queries.matrix import Matrix
from ..queries.setting import Setting
from ..queries.summaries import Analysis, Compared, LengthSummary, OddsSummary
from ..verification.verdict import Verdict

Record: TypeAlias = dict[str, Any]


def number(value: Number) -> Record:
    nearest = to_float(value)
    exact = (
        None
        if isinstance(value, Approximate)
        else str(value)
        if isinstance(value, Exact)
        else "inf"
    )
    return {
        "value": nearest if math.isfinite(nearest) else None,
        "decimal": value.decimal,
        "exact": exact,
        "error": value.error if math.isfinite(value.error) else None,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, Exact | Approximate | Infinite):
        return number(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def to_json(record: Record) -> str:
    """Indented, except that a Number, or a list of plain values, keeps to one line."""
    return _laid_out(_plain(record), "") + "\n"


def _laid_out(value: Any, margin: str) -> str:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(item, dict | list) for item in items):
        return json.dumps(value, allow_nan=False)
    inner = margin + "  "
    keys = (
        [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    )
    body = ",\n".join(
        f"{inner}{key}{_laid_out(item, inner)}" for key, item in zip(keys, items, strict=True)
    )
    return f"{{\n{body}\n{margin}}}" if isinstance(value, dict) else f"[\n{body}\n{margin}]"


def game(setting: Setting) -> Record:
    record: Record = {"board": setting.board.to_dict(), "rules": setting.rules.to_dict()}
    return record | {"declined": setting.declined} if setting.rules.climb == "best" else record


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
            {"label": it.label, "best": it.best, **length(it.summary), **game(it.setting)}
            for it in rows
        ]
    }


def matrix(it: Matrix) -> Record:
    record: Record = {
        "step": it.step,
        "part": it._part,
        "power": it._power,
        "transposed": it._transposed,
    }
    record |= (
        {"states": it.states, "targets": it.targets} if it._part == "R" else {"states": it.states}
    )
    return record | {
        "entries": [(row, column, str(chance)) for row, column, chance in it.entries()]
    }


def verdict(it: Verdict) -> Record:
    return {
        "verdict": "consistent" if it.ok else "inconsistent",
        **{
            key: getattr(it, key)
            for key in ("pvalue", "alpha", "games", "unit", "players", "read_as", "expected_mean")
        },
        "tests": [asdict(test) for test in it.tests],
        "detectable": it.detectable,
        "detectable_in": it.detectable_in,
        "causes": [asdict(cause) for cause in it.causes],
        "first_wrong": it.first_wrong and asdict(it.first_wrong),
        "notes": it.notes,
    }


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = visible(value)
        return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text

    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return buffer.getvalue()


def to_csv(rows: Sequence[Record]) -> str:
    """A Number has a column for its decimal, and at the end two for its fraction and error."""
    first = rows[0] if rows else {}
    numbers = [
        key
        for key in first
        if any(isinstance(row[key], Exact | Approximate | Infinite) for row in rows)
    ]
    lines: list[list[object]] = [
        [*first, *(f"{key}_{part}" for key in numbers for part in ("exact", "error"))]
    ]
    for row in rows:
        found = {key: number(row[key]) if row[key] is not None else {} for key in numbers}
        cells = [found[key].get("decimal") if key in found else value for key, value in row.items()]
        lines.append(
            [*cells, *(found[key].get(part) for key in numbers for part in ("exact", "error"))]
        )
    return csv_lines(lines)


def board_file(setting: Setting, form: str) -> str:
    """The board with every rule written out, as TOML or as JSON."""
    board, rules = setting.board.to_dict(), setting.rules.to_dict()
    if form == "json":
        return to_json(board | {"rules": rules})
    tables = {"ladders": board.pop("ladders"), "snakes": board.pop("snakes"), "rules": rules}
    parts = ["".join(f"{key} = {_toml(value)}\n" for key, value in board.items() if value)]
    for name, table in tables.items():
        if table:
            parts.append(
                f"[{name}]\n" + "".join(f"{key} = {_toml(it)}\n" for key, it in table.items())
            )
    return "\n".join(parts)


def _toml(value: object) -> str:
    """JSON's values are TOML's, except for tables and for escapes past 16 bits."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(item)}' for key, item in value.items())} }}"
    return re.sub(
        "[^ -~]",
        lambda it: f"\\u{ord(it[0]):04X}" if it[0] <= "\uffff" else f"\\U{ord(it[0]):08X}",
        json.dumps(value, ensure_ascii=False),
    )
