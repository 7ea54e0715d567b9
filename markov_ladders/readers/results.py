"""What a simulator wrote, as a header and a stream of rows, whichever form it took."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from ..basics import limits
from ..basics.errors import listing, quote
from ..basics.values import as_ratio
from .columns import meaning_of
from .source import Source
from .tables import Line, Row, sheets, significant, split_rows
from .trees import Node, Pairs, parse_json, parse_python

_PAIR = re.compile(r"""([^\W\d][\w-]*+)\s*+[=:]\s*+("[^"]*"|[^\s,;]++)[\s,;]*+""")
_NUMBER = re.compile(r"(?<![\w.])-?\d++(?:\.\d++)?+")
_FLAT_LIST = re.compile(r"(?:[^\W\d][\w ]*+[=:]\s*+)?(?:(?:np\.)?array\()?[\[(](?!\s*+[\[{(])")
_NO_NUMBER = frozenset(["inf", "infinity", "none", "null", "never", "unfinished", "dnf", "nobody"])
MOST_TITLES = 10


@dataclass
class Table:
    form: str
    header: list[str]  # empty if the file names no column
    rows: Iterator[Row]
    skipped: list[str] = field(default_factory=list)  # what was passed over, to be told to the user


def is_blank_result(cell: str) -> bool:
    """Whether a cell says that the game had no end, or no winner."""
    return cell.lower() in _NO_NUMBER


def read_table(source: Source) -> Table:
    if source.is_workbook:
        found = sheets(source)
        if len(found) != 1:
            raise source.error(f"{len(found)} sheets hold numbers. Keep the results on one.")
        return _headed("a workbook", iter(found.popitem()[1]))
    raw = source.lines()
    opening = list(islice(raw, 300))
    first = list(significant(opening))
    lines = chain(first, significant(raw))
    if not first and (more := next(lines, None)):
        first, lines = [more], chain([more], lines)
    if not first:
        raise source.error("there are no results in this file. Check that the simulator ran.")
    text = first[0][1]
    if len(first) > 1 and all(it.startswith("{") and it.endswith("}") for _, it in first[:2]):
        return _records("JSON lines", source, (_json_line(source, line) for line in lines))
    if text.startswith(("{", "[", "Counter(")) and not _is_flat_list(first):
        return _from_tree(source, chain(opening, raw))
    if _FLAT_LIST.match(text):
        return Table("a list", [], _list_items(lines))
    if table := _labelled(source, first, lines):
        return table
    if len(first) == 1 and re.fullmatch(r"(?:[\d.]++[\s,;]*+){3,}+", text):
        return Table("a list", [], _list_items(lines))
    table = _headed("a table", split_rows(source, lines))
    table.header = table.header or _commented_header(opening, first[0])
    return table


def _is_flat_list(first: list[Line]) -> bool:
    return bool(_FLAT_LIST.match(" ".join(text[:200] for _, text in first[:2])))


def _commented_header(opening: list[Line], first: Line) -> list[str]:
    """numpy writes its header as a comment."""
    above = [text for number, text in opening if number == first[0] - 1]
    names = re.split(r"[\s,;]+", above[0].strip("#/ \t")) if above else []
    return names if names and all(map(meaning_of, names)) else []


def _list_items(lines: Iterator[Line]) -> Iterator[Row]:
    for index, (number, text) in enumerate(lines):
        if index == 0 and (opening := _FLAT_LIST.match(text)):
            text = text[opening.end() :]
        for match in re.finditer(r"[^\s,;]+", re.sub(r"np\.\w+\(", "", text)):
            if item := match[0].strip("])\"'"):
                yield number, [item]


def _is_data(cells: list[str]) -> bool:
    """Whether a row could be a record, however faulty: it starts or ends with a number."""
    filled = [cell for cell in cells if cell]
    numeric = [as_ratio(it.replace(",", ".")) is not None or is_blank_result(it) for it in filled]
    return filled[0].lstrip("-")[:1].isdigit() or 2 * sum(numeric) >= len(filled)


def _headed(form: str, rows: Iterator[Row]) -> Table:
    """The header is the last row of words before the records. Any above it are titles."""
    above: list[Row] = []
    for row in rows:
        headed = above and _is_header(above[-1][1]) and len(above[-1][1]) >= len(row[1])
        if _is_data(row[1]) or len(above) > MOST_TITLES or (headed and not _is_header(row[1])):
            rows = chain([row], rows)
            if above and (_is_header(above[-1][1]) or len(above[-1][1]) >= len(row[1]) > 1):
                return Table(form, above[-1][1], rows, _titles(above[:-1]))
            break
        above.append(row)
    return Table(form, [], rows, _titles(above))


def _is_header(cells: list[str]) -> bool:
    named = [cell for cell in cells if cell]
    return 2 * sum(meaning_of(cell) is not None for cell in named) > len(named) and (
        len(named) > 1 or meaning_of(named[0]) != "game" or named[0].isalpha()
    )


def _titles(rows: list[Row]) -> list[str]:
    return [f"line {line}, {quote(' '.join(cells).strip())}, as a title" for line, cells in rows]


def _labelled(source: Source, first: list[Line], lines: Iterator[Line]) -> Table | None:
    """Lines that name their own values: "game=1 spins=63", or "Game 1 took 63 turns"."""
    for form, parse in (("key=value lines", _key_values), ("sentences", _sentence)):
        parsed = [parse(text) if len(text) < 2000 else None for _, text in first[: MOST_TITLES + 2]]
        start = next(
            (at for at, record in enumerate(parsed) if record and _has_result(record)), None
        )
        if start is None or any(text[:1].isdigit() for _, text in first[:start]):
            continue
        if 2 * sum(map(bool, parsed[start:])) <= len(parsed[start:]):
            continue
        table = _records(
            form, source, ((n, parse(it) or it) for n, it in islice(lines, start, None))
        )
        table.skipped = _titles([(number, [text]) for number, text in first[:start]])
        return table
    return None


def _has_result(record: list[tuple[str, str]]) -> bool:
    return len(record) > 1 or meaning_of(record[0][0]) not in (None, "game", "count")


def _key_values(text: str) -> list[tuple[str, str]] | None:
    pairs = [(match[1], match[2].strip('"'), len(match[0])) for match in _PAIR.finditer(text)]
    whole = pairs and sum(size for *_, size in pairs) == len(text)
    return [(key, value) for key, value, _ in pairs] if whole else None


def _sentence(text: str) -> list[tuple[str, str]] | None:
    """Each number is named by a known word that stands beside it, and has named no other."""
    if re.search(r"\d[,;\t]\d|^\D*[,;\t]\s*\d+$", text):
        return None
    gaps = [re.findall(r"[^\W\d]+", gap) for gap in _NUMBER.split(text)]
    record = []
    for before, number, after in zip(gaps, _NUMBER.findall(text), gaps[1:], strict=False):
        if before and meaning_of(before[-1]):
            record.append((before[-1], number))
        elif after and meaning_of(after[0]):
            record.append((after.pop(0), number))
        else:
            return None
    return record or None


def _records(
    form: str, source: Source, records: Iterator[tuple[int, list[tuple[str, str]] | str]]
) -> Table:
    """Records that each name their values. A record that could not be parsed comes as its text."""
    line, first = next(records)
    header = [] if isinstance(first, str) else [key for key, _ in first]
    names = sorted(key.lower() for key in header)

    def rows() -> Iterator[Row]:
        for number, record in chain([(line, first)], records):
            if isinstance(record, str):
                raise source.error(
                    f"{quote(record)} is not a record. Remove it, or put # before it.", number
                )
            if [key for key, _ in record] == header:
                yield number, [value for _, value in record]
            elif sorted(key.lower() for key, _ in record) == names:
                found = {key.lower(): value for key, value in record}
                yield number, [found[key.lower()] for key in header]
            else:
                wanted = listing(map(quote, header or ["nothing"]))
                raise source.error(f"this record must have {wanted}, as the first has.", number)

    return Table(form, header, rows())


def _cell(value: object) -> str:
    return "none" if value is None else value.strip() if isinstance(value, str) else quote(value)


def _json_line(source: Source, line: Line) -> tuple[int, list[tuple[str, str]] | str]:
    try:
        record = json.loads(line[1], object_pairs_hook=Pairs)
    except (ValueError, RecursionError):
        return line
    return (
        (line[0], [(key, _cell(it)) for key, it in record]) if isinstance(record, Pairs) else line
    )


def _from_tree(source: Source, lines: Iterator[Line]) -> Table:
    parts, size = [], 0
    for _, line in lines:
        source.check_size(size := size + len(line) + 1)
        parts.append(line)
    text = "\n".join(parts)
    if text.count(",") > limits.ENTRIES:
        raise source.too_large("the number of values in one JSON document", f"{limits.ENTRIES:,}")
    parse = parse_python if text.lstrip().startswith("Counter") else parse_json
    return _tree_table(source, parse(source, text), "")


def _tree_table(source: Source, tree: Node, name: str) -> Table:
    """`name` is the key that the tree stood under."""
    value = tree.value
    if isinstance(value, list) and value and isinstance(value[0].value, Pairs):
        return _records("JSON", source, map(_tree_record, value))
    if isinstance(value, list) and meaning_of(name) == "wins":
        value = Pairs((Node(seat, item.line), item) for seat, item in enumerate(value, start=1))
    if isinstance(value, list):
        rows = (
            (
                item.line or 0,
                [_cell(it) for it in item.plain()]
                if isinstance(item.value, list)
                else [_cell(item.plain())],
            )
            for item in value
        )
        flat = value and not isinstance(value[0].value, list)
        return Table("JSON", [name] if flat and meaning_of(name) else [], rows)
    if not isinstance(value, Pairs) or not value:
        raise source.error("this JSON holds no list or table of results.", tree.line)
    nested = [
        (_cell(key.value), item) for key, item in value if isinstance(item.value, list | Pairs)
    ]
    if nested:
        return _nested_table(source, value, nested)
    if all(re.search(r"\d", _cell(key.value)) for key, _ in value):
        seats = meaning_of(name) in ("wins", "winner") or not _cell(value[0][0].value)[0].isdigit()
        keyed = "winner" if seats else name if meaning_of(name) else "value"
        rows = ((key.line or 0, [_cell(key.value), _cell(item.value)]) for key, item in value)
        return Table("JSON", [keyed, "count"], rows)
    return _records("JSON", source, iter([_tree_record(tree)]))


def _tree_record(node: Node) -> tuple[int, list[tuple[str, str]] | str]:
    if not isinstance(node.value, Pairs):
        return node.line or 0, _cell(node.plain())
    return node.line or 0, [(_cell(key.value), _cell(item.plain())) for key, item in node.value]


def _nested_table(source: Source, pairs: Pairs, nested: list[tuple[str, Node]]) -> Table:
    """One list or table among other keys, or several lists that are columns."""
    chosen = [
        entry for entry in nested if entry[0].lower() not in ("board", "rules", "config", "meta")
    ]
    if len(chosen) == 1:
        table = _tree_table(source, chosen[0][1], chosen[0][0])
    elif chosen and all(
        isinstance(it.value, list) and len(it.value) == len(chosen[0][1].value) for _, it in chosen
    ):
        cells = zip(*(node.value for _, node in chosen), strict=True)
        rows = ((row[0].line or 0, [_cell(node.plain()) for node in row]) for row in cells)
        table = Table("JSON", [name for name, _ in chosen], rows)
    else:
        names = listing(quote(name) for name, _ in nested[:6])
        raise source.error(
            f"the results may be under {names}. Keep one, or make them lists of one length."
        )
    others = {_cell(key.value) for key, _ in pairs} - {name for name, _ in chosen}
    table.skipped += [f"the key {quote(name)}" for name in sorted(others)[:MOST_TITLES]]
    return table
