"""A text for people, which can be written in any of several formats."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from ..basics.display import DOCUMENT_FORMATS
from ..basics.files import format_for, replacing
from ..basics.values import choice
from .documents.blocks import Block
from .renderers import html, latex, markdown, terminal


class Document:
    """An answer, a worked solution or a worksheet. `str()` of it is plain text.

    >>> from markov_ladders import load
    >>> load("coin-9").explain().render("markdown").splitlines()[0]
    '# ...: how long is a game?'
    """

    def __init__(self, blocks: Iterable[Block], language: str, width: int | None = None) -> None:
        self._blocks, self.language, self._width = list(blocks), language, width

    def render(self, format: str = "text") -> str:
        """As "text", "markdown", "latex" or "html"."""
        match choice(format, "format", list(DOCUMENT_FORMATS)):
            case "html":
                return html.render(self._blocks, self.language)
            case "latex":
                return latex.render(self._blocks)
            case "markdown":
                return markdown.render(self._blocks)
        return terminal.render(self._blocks, self._width)

    def save(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Write it whole or not at all, in the format that the suffix names."""
        content = self.render(format_for(Path(path).suffix, DOCUMENT_FORMATS, format))
        with replacing(path) as stream:
            stream.write(content.encode())

    def styled_lines(self) -> Iterator[terminal.Line]:
        """For a terminal: each line as pieces of text, each with a style of rich's."""
        return terminal.lines(self._blocks)

    def __str__(self) -> str:
        return self.render().removesuffix("\n")

    def _repr_html_(self) -> str:
        return self.html_fragment()

    def html_fragment(self) -> str:
        """HTML to put inside another page."""
        # MathJax would take the dollars in a board's name for a formula.
        opening = '<div class="tex2jax_ignore mathjax_ignore" style="max-width:46em">'
        return f"{opening}{html.fragment(self._blocks)}</div>"
