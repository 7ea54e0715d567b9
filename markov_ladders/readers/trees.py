"""JSON, TOML, YAML and Python literals, each parsed into one kind of tree that knows its lines."""

import ast
import json
import re
import textwrap
import tomllib
import warnings
from collections.abc import Callable, Iterator
from itertools import dropwhile
from typing import Any, NamedTuple

from ..basics import limits
from ..basics.errors import InputError, quote
from ..basics.values import as_ratio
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


MOST_RESTARTS = 8
_WORD = re.compile(r"[\w-]+", re.ASCII)
_TOKEN = re.compile(
    r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"|'[^'\n]*+'|'''
    r"""#.*|\n|[^\s,:=.\[\]{}#"']+"""
)


def _number(text: str) -> int | str:
    """A decimal stays text, so that it is read exactly, unless it is whole."""
    text = text.replace("_", "")
    ratio = as_ratio(text)
    return int(ratio) if ratio is not None and ratio.denominator == 1 else text


class _Locator:
    """Finds lines for a parser that keeps none, by meeting each scalar again in the text."""

    def __init__(self, source: Source, text: str) -> None:
        self._source, self._text = source, text
        self._tokens, self._line, self._restarts = self._scan(), 1, 0

    def _scan(self) -> Iterator[tuple[str, int]]:
        line = 1
        for match in _TOKEN.finditer(self._text):
            token = match[0]
            if token != "\n" and token[0] != "#":
                yield token.strip("\"'"), line
            line += token.count("\n")

    def _find(self, value: object) -> int:
        """Words and whole numbers are looked for. Anything else is on the line that led to it."""
        text = value if isinstance(value, str) else quote(value) if type(value) is int else ""
        if not _WORD.fullmatch(text) or self._restarts > MOST_RESTARTS:
            return self._line
        for _ in range(2):  # TOML's tables may come in another order than their text.
            for token, line in self._tokens:
                if token == text:
                    self._line = line
                    return line
            self._tokens, self._restarts = self._scan(), self._restarts + 1
        self._tokens = dropwhile(lambda found: found[1] < self._line, self._tokens)
        return self._line

    def wrap(self, value: Any, depth: int = 0) -> Node:
        _check_depth(self._source, depth, self._line)
        if isinstance(value, dict | Pairs):
            entries = value.items() if isinstance(value, dict) else value
            pairs = Pairs((self.wrap(key), self.wrap(item, depth + 1)) for key, item in entries)
            return Node(pairs, pairs[0][0].line if pairs else self._line)
        if isinstance(value, list):
            nodes = [self.wrap(item, depth + 1) for item in value]
            return Node(nodes, nodes[0].line if nodes else self._line)
        return Node(value, self._find(value))


def _check_depth(source: Source, depth: int, line: int | None) -> None:
    if depth > limits.NESTING:
        raise source.too_large("the nesting", f"{limits.NESTING} levels", line)


def _load(source: Source, text: str, parse: Callable[[str], Any]) -> Any:
    try:
        return parse(text)
    except (RecursionError, MemoryError):
        _check_depth(source, limits.NESTING + 1, None)
    except ValueError as error:
        if type(error) is not ValueError:
            raise
        raise source.error("a number is thousands of digits long. Shorten it.") from None


def parse_json(source: Source, text: str) -> Node:
    """Strict JSON, or failing that the looser kind with comments and trailing commas."""
    decoder = json.JSONDecoder(object_pairs_hook=Pairs, parse_float=_number, strict=False)
    try:
        return _Locator(source, text).wrap(_load(source, text, decoder.decode))
    except json.JSONDecodeError as error:
        try:
            return parse_python(source, text)
        except InputError:
            message = (
                f"this is not JSON: {error.msg.lower()}, at column {error.colno}. Mend it there."
            )
            raise source.error(message, error.lineno) from None


def parse_toml(source: Source, text: str) -> Node:
    if re.search(rf"""(?:\.[ \t]*[\w"'-]{{1,99}}[ \t]*){{{limits.NESTING + 1}}}""", text):
        _check_depth(source, limits.NESTING + 1, None)
    try:
        tree = _load(source, text, lambda it: tomllib.loads(it, parse_float=_number))
    except tomllib.TOMLDecodeError as error:
        raise _toml_error(source, text, str(error)) from None
    return _Locator(source, text).wrap(tree)


def _toml_error(source: Source, text: str, message: str) -> InputError:
    lines = text.rstrip().split("\n")
    where = re.search(r"at line (\d+)", message)
    line = min(int(where[1]), len(lines)) if where else len(lines)
    shown = lines[line - 1].strip()
    if re.search("overwrite|twice|Duplicate", message):
        key = shown.partition("=")[0].strip()
        name = f"square {key}" if key.isdigit() else quote(key)
        name = f"a key in {quote(shown)}" if "Duplicate" in message else name
        return source.error(f"{name} is given twice. Keep one.", line)
    cause = message.partition(" (at ")[0].lower()
    remedy = 'Write key = value, with words in quotes, as in overshoot = "stay".'
    return source.error(f"{quote(shown)} is not TOML: {cause}. {remedy}", line)


def parse_yaml(source: Source, text: str) -> Node:
    """From the parser's events, so that no tag is acted on and no alias is expanded."""
    import yaml

    stack: list[Node] = [Node([], None)]
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            line = event.start_mark.line + 1 if event.start_mark else None
            if isinstance(event, yaml.AliasEvent):
                raise source.error("YAML aliases are not read. Write the value out.", line)
            if isinstance(event, yaml.ScalarEvent):
                empty = not event.style and event.value.lower() in ("", "~", "null")
                stack[-1].value.append(Node(None if empty else event.value, line))
            elif isinstance(event, yaml.CollectionStartEvent):
                _check_depth(source, len(stack), line)
                stack.append(Node([], line))
            elif isinstance(event, yaml.CollectionEndEvent):
                items, line = stack.pop()
                if isinstance(event, yaml.MappingEndEvent):
                    items = Pairs(zip(items[::2], items[1::2], strict=True))
                stack[-1].value.append(Node(items, line))
    except yaml.YAMLError as error:
        mark, cause = (
            getattr(error, "problem_mark", None),
            getattr(error, "problem", "bad character"),
        )
        message = f"this is not YAML: {cause}. Check the indentation and the brackets."
        raise source.error(message, mark and mark.line + 1) from None
    documents: list[Node] = [node for node in stack[0].value if node.value is not None]
    if documents[1:]:
        raise source.error("a second YAML document begins. Keep one in a file.", documents[1].line)
    return documents[0] if documents else Node(Pairs(), None)


_NOT_PYTHON = re.compile(
    r""""[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?|'[^'\n]*+'?|#.*|"""
    r"""(//.*|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*+(?:export )?(?:const|let|var) )""",
    re.MULTILINE,
)


def parse_python(source: Source, text: str) -> Node:
    """Assignments of literals, or one bare literal. JavaScript's are alike. Nothing is run."""
    if len(text) > limits.SOURCE_CODE_BYTES:
        limit = f"{limits.SOURCE_CODE_BYTES // 2**20} MB for Python. Save it as JSON"
        raise source.too_large("the file's size", limit)
    text = _NOT_PYTHON.sub(lambda m: "\n" * m[1].count("\n") if m[1] else m[0], text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = _load(source, textwrap.dedent(text).replace("\0", "?"), ast.parse)
    except SyntaxError as error:
        if "nested" in error.msg:
            _check_depth(source, limits.NESTING + 1, error.lineno)
        message = f"this is not Python: {error.msg}. Paste whole dictionaries, and nothing else."
        raise source.error(message, error.lineno) from None
    statements = [statement for statement in module.body if not _is_inert(statement)]
    if len(statements) == 1 and isinstance(statements[0], ast.Expr):
        return _literal(source, statements[0].value, 0)
    return Node(Pairs(_assignment(source, statement) for statement in statements), None)


def _is_inert(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant(str())):
            return True
    return False


def _assignment(source: Source, statement: ast.stmt) -> tuple[Node, Node]:
    match statement:
        case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)], value) | ast.AnnAssign(
            ast.Name(name) | ast.Attribute(attr=name), value=ast.expr() as value
        ):
            return Node(name, statement.lineno), _literal(source, value, 1)
    raise _is_code(source, statement.lineno)


def _literal(source: Source, node: ast.expr | None, depth: int) -> Node:
    line = getattr(node, "lineno", None)
    _check_depth(source, depth, line)
    match node:
        case ast.Constant(value):
            return Node(value, line)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
            return Node(-value, line)
        case ast.Name(name):
            return Node({"true": True, "false": False, "null": None}.get(name, name), line)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return Node([_literal(source, item, depth + 1) for item in items], line)
        case ast.Dict(keys, values) if None not in keys:
            nodes = [
                _literal(source, it, depth + 1)
                for pair in zip(keys, values, strict=True)
                for it in pair
            ]
            return Node(Pairs(zip(nodes[::2], nodes[1::2], strict=True)), line)
        case ast.Call(ast.Name("dict" | "Counter"), [table], []):
            return _literal(source, table, depth + 1)
    raise _is_code(source, line)


def _is_code(source: Source, line: int | None) -> InputError:
    message = "this is code, and code is never run. Keep only plain values, as in SNAKES = {16: 6}."
    return source.error(message, line)
