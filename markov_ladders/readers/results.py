"""What a simulator wrote, as a header and a stream of rows, whichever form it took."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from ..basics.errors import quote
from ..basics.values import as_ratio
from .columns import meaning_of
from .records import MOST_TITLES, Table, from_json, from_records, is_blank_result, json_line
from .source import Source
from .tables import Line, Row, significant, split_rows
from .workbooks import sheets

_PAIR = re.compile(r"""([^\W\d][\w-]*+)\s*+[=:]\s*+("[^"]*"|[^\s,;]++)[\s,;]*+""")
_NUMBER = re.compile(r"(?<![\w.])-?\d++(?:\.\d++)?+")
_FLAT_LIST = re.compile(r"(?:[^\W\d][\w ]*+[=:]\s*+)?(?:(?:np\.)?array\()?[\[(](?!\s*+[\[{(])")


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
        return from_records("JSON lines", source, (json_line(source, line) for line in lines))
    if text.startswith(("{", "[", "Counter(")) and not _is_flat_list(first):
        return from_json(source, chain(opening, raw))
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
        start = next((at for at, it in enumerate(parsed) if it and _has_result(it)), None)
        if start is None or any(text[:1].isdigit() for _, text in first[:start]):
            continue
        if 2 * sum(map(bool, parsed[start:])) <= len(parsed[start:]):
            continue
        records = ((number, parse(text) or text) for number, text in islice(lines, start, None))
        table = from_records(form, source, records)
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
