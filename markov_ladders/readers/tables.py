"""Rows of cells, from delimited text."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeAlias

from ..basics.errors import quote
from .source import Source

Line: TypeAlias = tuple[int, str]
Row: TypeAlias = tuple[int, list[str]]

_TRAILING_COMMENT = re.compile(r'^([^"]*?\d[\s,;]*?)\s(?:#|//).*')
_HASHED_CELL = re.compile(r"#[,;\t]\s*\w|#(?:N/A|[A-Z][A-Z/0]+[!?])|#{3,}[,;\t]")
_RULED = re.compile(r"[\s|:+=-]*[=-]{3}[\s|:+=-]*")


def is_comment(line: str) -> bool:
    """A line that starts with # or //, unless that is a column's name or a spreadsheet's error."""
    text = line.lstrip()
    return text.startswith(("#", "//")) and not _HASHED_CELL.match(text)


def significant(lines: Iterable[Line]) -> Iterator[Line]:
    """Without blank lines, comments and ruled lines."""
    for number, line in lines:
        text = line.strip(" \xa0\ufeff\u200b")
        if text[:1].isdigit() and "#" not in text and "/" not in text:
            yield number, text
        elif text.strip() and not is_comment(text) and not _RULED.fullmatch(text[:2000]):
            yield number, _TRAILING_COMMENT.sub(r"\1", text) if len(text) < 2000 else text


def delimiter_of(lines: list[Line]) -> str | None:
    """The mark that most lines have. Commas come last, as they may be decimal points."""
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?', lines[0][1], re.IGNORECASE)):
        return stated[1]
    bare = [re.sub(r'"[^"]*"', _digit_if_any, text).rstrip("\t") for _, text in lines]
    bare = [text for text in bare if re.search(r"\d", text)] or bare
    common = (mark for mark in "\t;|," if 2 * sum(mark in text for text in bare) > len(bare))
    return next(common, None)


def _digit_if_any(quoted: re.Match[str]) -> str:
    return "0" if re.search(r"\d", quoted[0]) else "x"


def split_rows(source: Source, lines: Iterator[Line]) -> Iterator[Row]:
    """The rows of significant lines, as a stream. With no delimiter, spaces divide the cells."""
    first = list(islice(lines, 200))
    delimiter = delimiter_of(first)
    if first and re.match('"?sep=', first[0][1], re.IGNORECASE):
        del first[0]
    lines = chain(first, lines)
    for number, text in lines:
        if '"' in text:
            cells = _quoted(source, number, text, lines, delimiter or " ")
        else:
            cells = (text.strip("|") if delimiter == "|" else text).split(delimiter)
        if cells := trimmed(cells):
            yield number, cells


def _quoted(source: Source, number: int, text: str, more: Iterator[Line], mark: str) -> list[str]:
    """A quoted cell may run on over further lines."""
    lines = chain([text], (f" {line}" for _, line in islice(more, 100)))
    if mark in '"\r\n':
        raise source.error(f"{quote(mark)} cannot divide cells. Remove the sep= line.", 1)
    try:
        tidy = (
            re.sub(rf'" +(?={re.escape(mark)})', '"', line) if mark != " " else line
            for line in lines
        )
        return next(csv.reader(tidy, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        message = "a quotation mark is out of place. Pair it, or remove it."
        raise source.error(message, number) from None


def trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
