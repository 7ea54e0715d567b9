"""A matrix of chances as people save it: a grid, a list of edges, JSON or Matrix Market."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from ..basics import limits
from ..basics.errors import quote
from ..basics.values import as_ratio, is_frame, simplest_fraction
from .names import plain, vocabulary
from .nodes import Node, Pairs
from .source import Source
from .tables import Line, Row, numbered, significant, split_rows
from .trees import parse_json
from .workbooks import sheets

_ZEROS = frozenset(["0", "", ".", "·", "-", "0.", "0.0"])
_OUR_HEADING = re.compile(
    r"^ +(from / to|to / from|row(?= +column: entry))(.*)\n +[─-]", re.MULTILINE
)
_EDGE_COLUMNS = vocabulary(
    source="from source src state dari",
    target="to target dest destination next ke",
    chance="chance probability prob p weight peluang",
)


class Entry(NamedTuple):
    value: Fraction
    text: str  # as it was written


@dataclass
class GivenMatrix:
    """Rows of the entries that are not zero, by column. Labels are None if none were given."""

    source: Source
    rows: list[dict[int, Entry]] = field(default_factory=list)
    width: int = 0
    row_labels: list[str] | None = None
    column_labels: list[str] | None = None
    lines: list[int] = field(default_factory=list)  # of each row
    from_on_columns: bool | None = None  # if the file says which
    reading: str = ""  # how a file was taken that might be taken otherwise

    def __post_init__(self) -> None:
        self._parsed = lru_cache(maxsize=10_000)(_parsed)

    def entry(self, cell: object, line: int | None) -> Entry | None:
        found = self._parsed(cell) if isinstance(cell, str | float) else _parsed(cell)
        if found is None:
            is_cut = "..." in str(cell)
            remedy = "Print the matrix whole." if is_cut else "Write a decimal or a fraction."
            raise self.source.error(f"{quote(cell)} is not a chance. {remedy}", line)
        return found if found.value else None

    def add_row(self, cells: Iterable[tuple[int, object]], line: int) -> None:
        entries = ((column, self.entry(cell, line)) for column, cell in cells)
        self.rows.append({column: entry for column, entry in entries if entry})
        self.lines.append(line)
        self.source.ledger.use(line)

    def transposed(self) -> "GivenMatrix":
        rows: list[dict[int, Entry]] = [{} for _ in range(self.width)]
        for index, row in enumerate(self.rows):
            for column, entry in row.items():
                rows[column][index] = entry
        labels = self.column_labels, self.row_labels
        return GivenMatrix(self.source, rows, len(self.rows), *labels, [0] * len(rows))


def _parsed(cell: object) -> Entry | None:
    if isinstance(cell, float):
        value = simplest_fraction(cell)
        return None if value is None else Entry(value, repr(float(cell)))
    if not isinstance(cell, str):
        return None if (value := as_ratio(cell)) is None else Entry(value, "")
    text = "0" if cell in _ZEROS else cell.replace(",", ".")
    text = re.sub(r" *([/%]) *", r"\1", text)
    value = None if " " in text else as_ratio(text.removesuffix("%"))
    return None if value is None else Entry(value / (100 if text.endswith("%") else 1), text)


def read_matrix(source: Source) -> GivenMatrix:
    matrix = GivenMatrix(source)
    if source.is_workbook:
        found = sheets(source)
        if len(found) != 1:
            raise source.error(f"{len(found)} sheets hold numbers. Keep the matrix on one.")
        return _from_rows(matrix, iter(found.popitem()[1]))
    text = source.text()
    source.check_entries(text)
    if text.lstrip().startswith("%%MatrixMarket"):
        return _from_matrix_market(matrix, text)
    if text.lstrip().startswith("{"):
        return _from_tree(matrix, parse_json(source, text))
    if re.match(r"\s*\[\s*\{", text):
        source.ledger.use_node(edges := parse_json(source, text))
        return _from_edges(matrix, (_json_edge(source, edge) for edge in edges.value))
    if heading := _OUR_HEADING.search(text):
        return _from_our_text(matrix, text, heading)
    lines = significant(numbered(text), source.ledger)
    if re.search(r"\[\s*\[", text):
        return _from_rows(matrix, _bracketed_rows(source, lines))
    return _from_rows(matrix, split_rows(source, lines))


def matrix_of(rows: Any, name: str = "the matrix") -> GivenMatrix:
    """From lists, a dict of dicts, numpy, scipy.sparse or a DataFrame."""
    matrix = GivenMatrix(Source(name))
    if isinstance(rows, Mapping) and all(isinstance(row, Mapping) for row in rows.values()):
        return _from_edges(
            matrix, ((0, a, b, p) for a, row in rows.items() for b, p in row.items())
        )
    if is_frame(rows):
        matrix.row_labels, matrix.column_labels = (list(map(str, axis)) for axis in rows.axes)
        if matrix.row_labels == list(map(str, range(len(rows)))) and len(rows) == len(rows.columns):
            matrix.row_labels = (
                matrix.row_labels if {*matrix.row_labels} == {*matrix.column_labels} else None
            )
        rows = rows.to_numpy()
    if str(getattr(rows, "dtype", "")) in ("float16", "float32") and not hasattr(rows, "tocsr"):
        rows = rows.astype(str)  # the shortest decimals that give these floats
    if hasattr(rows, "tocsr"):
        sparse = rows.tocsr(copy=True)
        sparse.sum_duplicates()
        matrix.width = sparse.shape[1]
        columns, values, starts = (
            part.tolist() for part in (sparse.indices, sparse.data, sparse.indptr)
        )
        for low, high in pairwise(starts):
            matrix.add_row(zip(columns[low:high], values[low:high], strict=True), 0)
        return matrix
    try:
        listed = [list(row) for row in (rows.tolist() if hasattr(rows, "tolist") else rows)]
    except TypeError:
        raise matrix.source.error(
            "this is not a list of rows. Give a row for each state."
        ) from None
    return _from_grid(matrix, [(0, row) for row in listed])


def _from_our_text(matrix: GivenMatrix, text: str, heading: re.Match[str]) -> GivenMatrix:
    """What `matrix` prints: a grid, or a list by row. The lines above it describe the game."""
    first = text.count("\n", 0, heading.start()) + 1
    rows = [
        (line, cells.split())
        for line, cells in numbered(text)
        if line > first + 1 and cells.strip()
    ]
    if heading[1] == "row":
        pairs = (
            (line, cells[0], *pair)
            for line, cells in rows
            for pair in zip(cells[1::2], cells[2::2], strict=False)
        )
        _from_edges(
            matrix, ((line, state, to.rstrip(":"), chance) for line, state, to, chance in pairs)
        )
    else:
        matrix.column_labels = heading[2].split()
        _from_grid(matrix, rows, labelled=True)
    matrix.from_on_columns = "goes from a column" in text[: heading.start()]
    return matrix


def _bracketed_rows(source: Source, lines: Iterator[Line]) -> Iterator[Row]:
    """As JSON, Python and numpy print a matrix. A row may be wrapped over several lines."""
    cells: list[str] | None = None
    first = 0
    for number, text in lines:
        if cells is not None or re.search(r"[\[\]]", text):
            source.ledger.use(number)
        for token in re.findall(r"[\[\]]|[^\s,\[\]]+", re.sub(r"np\.\w+\(", "", text)):
            if token == "[":
                cells, first = [], number
            elif token == "]" and cells is not None:
                yield first, cells
                cells = None
            elif cells is not None:
                cells.append(token.strip("\"')"))
            elif token == "...":
                raise source.error("'...' leaves out rows. Print the matrix whole.", number)


def _from_rows(matrix: GivenMatrix, rows: Iterator[Row]) -> GivenMatrix:
    """Titles are passed over. The first row is a header if it has words or an empty corner."""
    opening = list(islice(rows, 12))
    width = max((len(cells) for _, cells in opening), default=0)
    while opening and _is_title(opening[0][1], width):
        matrix.source.ledger.skip(opening.pop(0)[0], "a title")
    if not opening:
        raise matrix.source.error("there is no matrix in this file. Give a row for each state.")
    (line, header), body = opening[0], list(chain(opening[1:], rows))
    meanings = [_EDGE_COLUMNS.get(plain(name)) for name in header]
    if sorted(filter(None, meanings)) == ["chance", "source", "target"]:
        matrix.source.ledger.use(line)
        for name in (
            name for name, meaning in zip(header, meanings, strict=True) if name and not meaning
        ):
            matrix.source.ledger.pass_over(f"the column {quote(name)}", line)
        order = [meanings.index(meaning) for meaning in ("source", "target", "chance")]
        return _from_edges(matrix, _edges(matrix.source, body, order, len(header)))
    width = max(len(cells) for _, cells in (opening[0], *body))
    if not _is_header(header, body, width):
        if width == 3 and (len(body) != 2 or _are_edges([opening[0], *body])):
            matrix.reading = "each line was read as an edge: from, to, chance."
            return _from_edges(matrix, _edges(matrix.source, [opening[0], *body], [0, 1, 2], 3))
        return _from_grid(matrix, [opening[0], *body])
    matrix.source.ledger.use(line)
    has_corner = len(header) == width and (
        not header[0] or len(header) == len(body) + 1 or plain(header[0]) in _EDGE_COLUMNS
    )
    matrix.column_labels = header[has_corner:]
    if has_corner and header[0]:
        matrix.from_on_columns = {"to": True, "from": False}.get(plain(header[0]).split("_")[0])
    _from_grid(matrix, body, labelled=width > len(matrix.column_labels))
    if matrix.column_labels == [f"V{number + 1}" for number in range(matrix.width)]:
        matrix.row_labels = matrix.column_labels = None  # R makes these up.
    return matrix


def _is_title(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell]
    return _parsed(filled[0]) is None and (len(filled) == 1 < width or 2 * len(cells) < width)


def _sums_to_one(row: Row) -> bool:
    entries = list(map(_parsed, row[1]))
    return None not in entries and sum(entry.value for entry in entries if entry) in (0, 1)


def _are_edges(rows: list[Row]) -> bool:
    """Whether three lines of three numbers are edges and no matrix, by what sums to 1."""
    totals: dict[str, Fraction] = {}
    for _, cells in rows:
        if len(cells) != 3 or not (chance := _parsed(cells[2])) or "." in cells[0] + cells[1]:
            return False
        totals[cells[0]] = totals.get(cells[0], Fraction(0)) + chance.value
    return set(totals.values()) == {1} and not all(map(_sums_to_one, rows))


def _is_header(first: list[str], body: list[Row], width: int) -> bool:
    entries = [_parsed(cell) for cell in first]
    if width == 3 and entries[2:] and entries[2] and len(body) != 2:
        # It is an edge, such as sun,rain,0.1, unless it numbers the three rows of a matrix.
        return len(body) == 3 and all(map(_sums_to_one, body)) and entries[2].value > 1
    if not first[0] or None in entries[1:] or (entries[0] is None and len(body) == width - 1):
        return bool(body)
    numbers = [entry.value for entry in entries if entry]
    counts_up = numbers == sorted(set(numbers)) and all(value.denominator == 1 for value in numbers)
    return counts_up and len(first) == len(body) > 1


def _from_grid(
    matrix: GivenMatrix, rows: list[tuple[int, list[Any]]], labelled: bool = False
) -> GivenMatrix:
    labelled = labelled or (
        bool(rows)
        and all(cells and _parsed(cells[0]) is None for _, cells in rows)
        and len(rows[0][1]) > len(rows)
    )
    if labelled:
        matrix.row_labels = [cells[0] for _, cells in rows]
    matrix.width = max((len(cells) for _, cells in rows), default=0) - labelled
    matrix.width = max(matrix.width, len(matrix.column_labels or ()))
    if len(rows) * matrix.width > limits.MATRIX_ENTRIES:
        raise matrix.source.too_large("the matrix", f"{limits.MATRIX_ENTRIES:,} entries")
    for index, (line, cells) in enumerate(rows):
        if len(cells) - labelled != matrix.width and not labelled:
            cause = f"row {index + 1} has {len(cells)} entries, and the longest has {matrix.width}."
            raise matrix.source.error(f"{cause} Give every entry, zeros too.", line)
        matrix.add_row(enumerate(cells[labelled:]), line)
    if matrix.column_labels and len(matrix.column_labels) < matrix.width:
        cause = f"there are {len(matrix.column_labels)} labels for {matrix.width} columns."
        raise matrix.source.error(f"{cause} Give each column one.")
    return matrix


def _edges(
    source: Source, rows: list[Row], order: list[int], width: int
) -> Iterator[tuple[int, Any, Any, Any]]:
    for line, cells in rows:
        if not max(order) < len(cells) <= width or not all(cells[at] for at in order):
            raise source.error(
                f"{quote(', '.join(cells))} is not an edge. Write from,to,chance.", line
            )
        yield line, cells[order[0]], cells[order[1]], cells[order[2]]


def _from_edges(matrix: GivenMatrix, edges: Iterable[tuple[int, Any, Any, Any]]) -> GivenMatrix:
    """States are in the order in which they appear, or ascending if all are numbers."""
    listed = [(line, str(source), str(target), chance) for line, source, target, chance in edges]
    labels = list(dict.fromkeys(label for _, *ends, _ in listed for label in ends))
    if all(re.fullmatch(r"-?\d{1,18}", label) for label in labels):
        labels.sort(key=int)
    index = {label: at for at, label in enumerate(labels)}
    matrix.row_labels = matrix.column_labels = labels
    matrix.from_on_columns = False
    return _filled(
        matrix,
        len(labels),
        len(labels),
        ((line, index[a], index[b], p) for line, a, b, p in listed),
    )


def _filled(
    matrix: GivenMatrix, height: int, width: int, entries: Iterable[tuple[int, int, int, Any]]
) -> GivenMatrix:
    if max(height, width) > limits.STATES:
        raise matrix.source.too_large("the number of states", f"{limits.STATES:,}")
    matrix.rows, matrix.lines, matrix.width = [{} for _ in range(height)], [0] * height, width
    for line, row, column, cell in entries:
        if not (0 <= row < height and 0 <= column < width):
            raise matrix.source.error(
                "this entry is outside the matrix. Correct it, or the size.", line
            )
        if column in matrix.rows[row]:
            raise matrix.source.error("this entry is given a second time. Keep one.", line)
        matrix.source.ledger.use(line)
        matrix.lines[row] = matrix.lines[row] or line
        if entry := matrix.entry(cell, line):
            matrix.rows[row][column] = entry
    return matrix


def _from_matrix_market(matrix: GivenMatrix, text: str) -> GivenMatrix:
    """Entries are doubles. Our own files give the labels in comments."""
    source, labels, numbers = matrix.source, {"rows:": list[str](), "columns:": list[str]()}, []
    lines = ((number, line.split()) for number, line in numbered(text) if line.strip())
    banner = [word.lower() for word in next(lines)[1][2:]]
    for number, words in lines:
        if not words[0].startswith("%"):
            numbers.append((number, words))
        elif words[1:] and words[1] in labels:
            labels[words[1]] += words[2:]
    is_sparse = banner[:1] == ["coordinate"]
    try:
        height, width, *count = map(int, numbers[0][1])
        if is_sparse:
            entries = [(line, int(a) - 1, int(b) - 1, float(p)) for line, (a, b, p) in numbers[1:]]
        else:
            entries = [
                (line, *divmod(at, height)[::-1], float(p))
                for at, (line, (p,)) in enumerate(numbers[1:])
            ]
        is_sound = [len(entries)] == (count if is_sparse else [height * width])
    except (ValueError, IndexError, ZeroDivisionError):
        is_sound = False
    if (
        not is_sound
        or banner[2:] not in (["general"], ["symmetric"])
        or (banner[2:] != ["general"] and not is_sparse)
    ):
        raise source.error(
            "this is not a whole Matrix Market file of real entries. Write it again, as general."
        )
    if banner[2] == "symmetric":
        entries += [(line, column, row, p) for line, row, column, p in entries if row != column]
    if (len(labels["rows:"]), len(labels["columns:"])) == (height, width):
        matrix.row_labels, matrix.column_labels = labels.values()
    return _filled(matrix, height, width, entries)


def _from_tree(matrix: GivenMatrix, tree: Node) -> GivenMatrix:
    """What `matrix --json` writes; rows or edges under any key; or a table of tables."""
    source, parts = matrix.source, {key.text: node for key, node in tree.children()}
    if parts and all(isinstance(node.value, Pairs) for node in parts.values()):
        edges = (
            (key.line or 0, source.text, key.text, chance.value)
            for source, row in tree.children()
            for key, chance in row.children() or [(source, Node(0, None))]
        )
        return _from_edges(matrix, edges)
    lists = {
        name: node
        for name, node in parts.items()
        if isinstance(node.value, list) and node.value and node.value[0].is_container
    }
    if len(lists) != 1:
        raise source.error('this JSON has no one list of rows. Put them under "matrix".')
    name, rows = lists.popitem()
    labels = next((parts[key] for key in ("states", "labels") if key in parts), None)
    source.ledger.use_node(rows)
    for used in ("states", "labels", "targets", "transposed"):
        source.ledger.use_node(parts.get(used, rows))
    for key, _ in source.ledger.unused(tree):
        source.ledger.pass_over(f"the key {quote(key.value)}", key.line)
    if labels:
        matrix.row_labels = [label.text for _, label in labels.children()]
        matrix.column_labels = [label.text for _, label in parts.get("targets", labels).children()]
    matrix.from_on_columns = parts["transposed"].value is True if "transposed" in parts else None
    table = [(row.line or 0, [cell.plain() for _, cell in row.children()]) for row in rows.value]
    if name == "entries" and matrix.row_labels and matrix.column_labels:
        if not all(
            len(cells) == 3 and type(cells[0]) is type(cells[1]) is int for _, cells in table
        ):
            raise source.error(
                "an entry is not [row, column, chance]. Write the matrix again.", rows.line
            )
        entries = ((line, cells[0], cells[1], cells[2]) for line, cells in table)
        return _filled(matrix, len(matrix.row_labels), len(matrix.column_labels), entries)
    if name == "edges" or isinstance(rows.value[0].value, Pairs):
        return _from_edges(matrix, (_json_edge(source, row) for row in rows.value))
    return _from_grid(matrix, table)


def _json_edge(source: Source, edge: Node) -> tuple[int, Any, Any, Any]:
    named = {_EDGE_COLUMNS.get(plain(key.text)): part for key, part in edge.children()}
    parts = [named[name] for name in ("source", "target", "chance") if name in named]
    parts = edge.value if isinstance(edge.value, list) else parts
    if len(parts) != 3 or len(edge.value) != 3:
        raise source.error("this is not an edge. Give it a from, a to and a chance.", edge.line)
    return edge.line or 0, parts[0].text, parts[1].text, parts[2].plain()
