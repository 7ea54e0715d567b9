"""The plain values in source code, as a tree. Nothing is ever run."""

import ast
import math
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..basics.values import as_literal_number
from .names import word_set
from .nodes import Node, Pairs
from .source import Source
from .tokens import Token, split, tokens_of

_KEYWORDS = {"true": True, "false": False, "null": None, "none": None, "nil": None}
_KEY_MARKS = (":", "=", "=>", "->", "to")
_CONTAINERS = word_set(
    "dict list tuple set frozenset array asarray c frame tibble rbind of ofEntries entry asList "
    "freeze fromEntries make_pair mapOf listOf arrayOf hashMapOf mutableMapOf zip cbind matrix"
)
_NOT_TYPES = word_set("function func class lambda async do else try return if for while struct")


@dataclass(frozen=True)
class Code:
    """An expression that would have to be run to find its value."""

    tokens: Sequence[Token]

    def __str__(self) -> str:
        return "code"


class Arguments(list[Node]):
    """What a constructor is given, as in Snake(16, 6)."""

    callee = ""


def parse_literal(source: Source, text: str) -> Node | None:
    """A text that is one plain value, such as JSON with comments and without quotes."""
    runs = split(tokens_of(source, text), ";")
    tree = literal(runs[0], {}) if len(runs) == 1 else None
    return tree if tree and not any(code_in(tree)) else None


def code_in(tree: Node) -> list[Code]:
    if isinstance(tree.value, Code):
        return [tree.value]
    return [code for _, child in tree.children() for code in code_in(child)]


def literal(tokens: Sequence[Token], constants: Mapping[str, int]) -> Node:
    """The value of an expression. Any part that is not a plain value stays as `Code`."""
    if not tokens:
        return Node(Code(()), None)
    cast = next((at for at, token in enumerate(tokens) if at and token.text == "as"), len(tokens))
    *prefix, last = tokens[:cast]
    value: Any = Code(tokens)
    if last.kind == "group":
        value = _bracketed(prefix, last, constants, value)
    elif not prefix:
        value = _scalar(last, constants, value)
    elif (number := _arithmetic(tokens[:cast], constants)) is not None:
        value = number
    elif all(token.text in (".", "::") for token in prefix[1::2]) and len(prefix) % 2 == 0:
        value = _scalar(last, constants, value) if last.kind == "name" else value
    return Node(value, tokens[0].line)


def _scalar(token: Token, constants: Mapping[str, int], otherwise: Code) -> Any:
    """A name that is no constant stands for itself, as in {from: 4} or overshoot = stay."""
    if token.kind == "name":
        return _KEYWORDS.get(token.text.lower(), constants.get(token.text, token.text))
    if token.kind == "number":
        return as_literal_number(re.sub(r"(?<=\d)[LlUu]+$", "", token.text))
    if token.kind == "string":
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(token.text) if "\\" in token.text else _unquoted(token.text)
    return otherwise


def _unquoted(text: str) -> str:
    mark = text[:3] if text[:3] in ('"""', "'''") else text[0]
    if len(text) < 2 * len(mark) or not text.endswith(mark):
        raise ValueError("The string is not closed.")
    return text[len(mark) : -len(mark)]


def _arithmetic(tokens: Sequence[Token], constants: Mapping[str, int]) -> int | None:
    """A negative number, or a size such as ROWS * COLUMNS or 10 ** 2."""
    values: list[Any] = [_scalar(token, constants, Code(())) for token in tokens[:4]]
    shape = ["#" if type(value) is int and value < 2**64 else "" for value in values]
    match [number or token.text for number, token in zip(shape, tokens, strict=False)]:
        case ["-", "#"]:
            return int(-values[1])
        case ["#", "*", "#"]:
            return int(math.prod(values[::2]))
        case ["#", "**" | "^", "#"] if values[2] == 2:
            return int(values[0] ** 2)
    return None


def _bracketed(
    prefix: Sequence[Token], group: Token, constants: Mapping[str, int], otherwise: Code
) -> Any:
    """Brackets alone, braces after a type, or the arguments of a container or a constructor."""
    names = [token.text for token in prefix if token.kind == "name"]
    is_type = all(
        token.kind == "name" or token.text in (".", "::", "&", "[") or _is_empty_group(token)
        for token in prefix
    )
    callee = names[-1].rpartition(".")[2] if names else ""
    builds = callee in _CONTAINERS or callee[:1].isupper() or "new" in names
    if not is_type or _NOT_TYPES & set(names) or _is_block(group):
        return otherwise
    if prefix and (group.text == "[" or (group.text == "(" and not builds)):
        return otherwise
    if (
        group.inside
        and all(part.text == "{" for part in group.inside)
        and _is_block(group.inside[0])
    ):
        return otherwise  # Java's {{ put(16, 6); }}
    items = _items(group, constants)
    if not isinstance(items, list):
        return _r_matrix(items, otherwise) if callee == "matrix" else items
    if callee in ("zip", "cbind"):
        return _transposed(items, otherwise)
    has_comma = any(token.text == "," for token in group.inside)
    if group.text == "(" and len(items) == 1 and not has_comma:
        wraps = not prefix or (items[0].is_container and callee not in ("of", "asList", "rbind"))
        if wraps:
            return items[0].value
    if names[-2:] == ["Map", "of"] and len(items) % 2 == 0:
        return Pairs(zip(items[::2], items[1::2], strict=True))
    arguments = Arguments(items)
    arguments.callee = callee
    return arguments


def _is_block(group: Token) -> bool:
    return any(token.text == ";" for token in group.inside)


def _is_empty_group(token: Token) -> bool:
    return token.kind == "group" and token.text == "(" and not token.inside


def _items(group: Token, constants: Mapping[str, int]) -> Pairs | list[Node]:
    """A list, or a table if any item has a key. An item of a table with no key has the key ""."""
    entries = [_entry(run, constants) for run in split(group.inside, ",")]
    if all(key is None for key, _ in entries):
        return [value for _, value in entries]
    return Pairs((key or Node("", value.line), value) for key, value in entries)


def _entry(run: Sequence[Token], constants: Mapping[str, int]) -> tuple[Node | None, Node]:
    start = int(bool(run) and run[0].text == ".")  # C names a field as .from = 4
    if len(run) > start + 2 and run[start + 1].text in _KEY_MARKS:
        key = run[start].inside if run[start].text == "[" else run[start : start + 1]
        name = Node(key[0].text, key[0].line) if run[1].text == "=" and key == run[:1] else None
        found = name if name and key[0].kind == "name" else literal(key, constants)
        if not (found.is_container or isinstance(found.value, Code)):
            return found, literal(run[start + 2 :], constants)
    return None, literal(run, constants)


def _transposed(columns: list[Node], otherwise: Code) -> Any:
    lists = [column.value for column in columns if isinstance(column.value, list)]
    if len(lists) != len(columns) or len(set(map(len, lists))) != 1:
        return otherwise
    return [Node(list(row), row[0].line) for row in zip(*lists, strict=True)]


def _r_matrix(arguments: Pairs, otherwise: Code) -> Any:
    """R's matrix(c(3, 16, 8, 12), ncol = 2, byrow = TRUE), as its rows."""
    given = {key.text: node.value for key, node in arguments}
    cells = given.get("", given.get("data"))
    if given.get("ncol") != 2 or not isinstance(cells, list) or len(cells) % 2:
        return otherwise
    half = len(cells) // 2
    by_row = given.get("byrow") in (True, "T")
    columns = (cells[::2], cells[1::2]) if by_row else (cells[:half], cells[half:])
    return _transposed([Node(column, None) for column in columns], otherwise)
