"""Which form a board file is in: by its suffix, or else by how it looks."""

import re
from itertools import islice

from ..basics import limits
from ..basics.errors import InputError, LimitError, listing, quote
from .draft import Draft
from .literals import parse_python
from .sheet import is_header, read_sheet
from .source import Source
from .structured import read_tree
from .tables import significant, split_rows
from .trees import parse_json, parse_toml, parse_yaml
from .typed import read_typed
from .words import KINDS, plain, vocabulary
from .workbooks import sheets

_SUFFIXES = vocabulary(
    toml=".toml", json=".json .jsonc .json5", yaml=".yaml .yml", python=".py .js", table=".csv .tsv"
)
_PARSERS = {"toml": parse_toml, "json": parse_json, "yaml": parse_yaml, "python": parse_python}
_LOOKS = {
    "toml": r"^\[\[?[ \t]*[A-Za-z\"][\w\" .-]*\]\]?[ \t]*$",
    "json": r"\A[{\[]",
    "python": r"^[\w. ]++(?::[^=\n]*+)?=[ \t]*+(?:dict\()?[{\[(][^=]*?\d['\"]?[ \t]*[:)]",
    "toml-or-text": r"\A[A-Za-z_][\w.]*+[ \t]*+=",
    "yaml": r"^\w[\w ]*+:[ \t]*+[{\[]|^-[ \t]+(?:[{\[]|[a-z]+:[ \t]+\d+$)|^rules:$|^\w+:[ \t]+[>|]",
}


def read_draft(source: Source) -> Draft:
    draft = Draft(source.name)
    if source.is_workbook:
        _read_workbook(draft, source)
    else:
        text = source.text()
        source.check_entries(text)
        if text.count(":") + text.count("- ") > limits.KEYS:
            raise source.too_large("the number of keys and items", f"{limits.KEYS:,}")
        _read_text(draft, source, text, _SUFFIXES.get(source.suffix) or _looks_like(source, text))
    if draft.empty:
        raise source.error("there is no board in this file. Give its squares and its jumps.")
    return draft


def _lines(text: str) -> enumerate[str]:
    return enumerate(text.split("\n"), start=1)


def _looks_like(source: Source, text: str) -> str:
    opening = list(islice(significant(_lines(text[:100_000])), 200))
    sample = "\n".join(line[:500] for _, line in opening)
    for form, pattern in _LOOKS.items():
        if re.search(pattern, sample, re.MULTILINE):
            return form
    try:
        headed = any(
            is_header(cells) and not re.search(r"\d", "".join(cells))
            for _, cells in split_rows(source, iter(opening))
        )
    except InputError:
        headed = False
    delimited = re.search(r'^"?\w+"?[,;\t]"?\d+"?[,;\t"]', sample, re.MULTILINE)
    return "table" if headed or delimited else "text"


def _read_text(draft: Draft, source: Source, text: str, form: str) -> None:
    if form == "toml-or-text":
        try:
            return read_tree(draft, parse_toml(source, text), variables=True)
        except LimitError:
            raise
        except InputError:
            form = "text"
    if form == "text":
        return read_typed(draft, significant(_lines(text)))
    if form == "table":
        return read_sheet(draft, split_rows(source, significant(_lines(text))))
    return read_tree(draft, _PARSERS[form](source, text), variables=form == "python")


def _read_workbook(draft: Draft, source: Source) -> None:
    found = sheets(source)
    if len(found) > 1 and not all(plain(title) in KINDS for title in found):
        raise source.error(
            f"the sheets {listing(map(quote, found))} all hold numbers. Keep one, or call them "
            "Ladders and Snakes."
        )
    for title, rows in found.items():
        read_sheet(draft, rows, KINDS.get(plain(title)))
