"""What every result can do: print itself, and turn into JSON, CSV or a DataFrame.

The work is done in `output.display`. It is imported on first use, because it stands on the results.
"""

from importlib import import_module
from typing import Any, TypeVar

Row = TypeVar("Row")

DOCUMENT_FORMATS = {
    "text": ".txt",
    "markdown": ".md",
    "latex": ".tex",
    "html": ".html",
    "pdf": ".pdf",
}
BINS = 16  # in the histogram of a printed distribution
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # in millimetres


def output() -> Any:
    return import_module("markov_ladders.output.display")


class InNotebooks:
    """A value that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return str(output().to_html(self))


class Result(InNotebooks):
    """An answer. `str()` of it is the text that the command line prints."""

    def document(self, lang: str = "en", *, long_fractions: bool = False) -> Any:
        """That text as a `Document`, in English or Indonesian."""
        return output().document(self, lang, long_fractions)

    def assumptions(self, lang: str = "en", *, only_caveats: bool = False) -> list[str]:
        """The lines with which the text begins: the board, the rules and any caveats."""
        return list(output().assumptions(self, lang, only_caveats))

    def to_json(self) -> str:
        """What `--json` prints."""
        return str(output().to_json(self))

    def to_csv(self) -> str:
        """What `--csv` prints."""
        return str(output().to_csv(self))

    def to_frame(self) -> Any:
        """The table of `to_csv` as a pandas DataFrame, with floats for its Numbers."""
        return output().to_frame(self)

    def __str__(self) -> str:
        return str(self.document())


class Plottable(Result):
    """An answer that has a picture."""

    def plot(self, *, ax: Any = None, lang: str = "en") -> Any:
        """A matplotlib figure. It is drawn on `ax`, if that is given."""
        return output().plot(self, ax, lang)


class Rows(list[Row]):
    """A list of named tuples or of dicts."""

    def to_frame(self) -> Any:
        """A pandas DataFrame, with floats for the Numbers."""
        return output().frame_of([row if isinstance(row, dict) else row._asdict() for row in self])  # type: ignore[attr-defined]
