"""Rows of cells, from an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ..basics import limits
from ..basics.errors import InputError
from .source import Source
from .tables import Row, is_comment, trimmed


def sheets(source: Source) -> dict[str, list[Row]]:
    """The rows of each sheet that has a number in it."""
    from openpyxl import load_workbook

    data = source.data()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
                limit = f"{limits.WORKBOOK_BYTES // 2**20} MB"
                raise source.too_large("the unpacked workbook", limit)
            values, formulas = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=only).worksheets
                for only in (True, False)
            )
            found = {
                it.title: list(_sheet(source, it, other))
                for it, other in zip(values, formulas, strict=True)
            }
    except InputError:
        raise
    except Exception:  # openpyxl has no one error for a damaged file.
        raise source.error("this is not a sound xlsx workbook. Save it again, or as CSV.") from None
    return {
        title: rows
        for title, rows in found.items()
        if any(re.fullmatch(r"[\d.,\s>-]*\d", cell) for _, cells in rows for cell in cells)
    }


def _sheet(source: Source, values: Any, formulas: Any) -> Iterator[Row]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # A file may state a smaller range than it fills.
    seen = 0
    rows = zip(values.values, formulas.values, strict=True)
    for number, (row, written) in enumerate(rows, start=1):
        if (seen := seen + len(row) + 1) > limits.ENTRIES:
            raise source.too_large("the sheet", f"{limits.ENTRIES:,} cells", number)
        if row.count(None) > written.count(None):
            message = "a formula has no saved value. Open the file in a spreadsheet, and save it."
            raise source.error(message, number)
        cells = trimmed(["" if value is None else str(value) for value in row])
        if cells and not (is_comment(cells[0]) and cells[0] != "#"):
            yield number, cells
