"""The one door from a value to the output layer, which only Jupyter opens."""

from importlib import import_module
from typing import TypeVar

Row = TypeVar("Row")


class Displayed:
    """A value that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return str(import_module("markov_ladders.output.documents.notebook").to_html(self))


class BySquare(dict[int, Row], Displayed):
    """A dict of results, which a notebook shows as a table."""
