"""The one kind of tree that every structured form is parsed into. It knows its lines."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..basics import limits
from .source import Source


class Node(NamedTuple):
    """A scalar, a list of nodes, or `Pairs`."""

    value: Any
    line: int | None

    def plain(self) -> Any:
        """Without the lines. A table is a dict, unless a key repeats and it stays `Pairs`."""
        if isinstance(self.value, Pairs):
            pairs = [(str(key.value), value.plain()) for key, value in self.value]
            return dict(pairs) if len(dict(pairs)) == len(pairs) else Pairs(pairs)
        return [item.plain() for item in self.value] if isinstance(self.value, list) else self.value


class Pairs(tuple[tuple[Any, Any], ...]):
    """The entries of a table, with any repeated key kept."""


def check_depth(source: Source, depth: int, line: int | None) -> None:
    if depth > limits.NESTING:
        raise source.too_large("the nesting", f"{limits.NESTING} levels", line)


def guarded(source: Source, text: str, parse: Callable[[str], Any]) -> Any:
    try:
        return parse(text)
    except (RecursionError, MemoryError):
        check_depth(source, limits.NESTING + 1, None)
    except ValueError as error:
        if type(error) is not ValueError:
            raise
        raise source.error("a number is thousands of digits long. Shorten it.") from None
