"""JSON, TOML and YAML, each parsed into a tree of nodes."""

import json
import re
import tomllib
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from ..basics import limits
from ..basics.errors import InputError, quote
from ..basics.values import as_ratio
from .literals import parse_python
from .nodes import Node, Pairs, check_depth, guarded
from .source import Source

MOST_RESTARTS = 8
_WORD = re.compile(r"[\w-]+", re.ASCII)
# A header, or a key whose value is a table or a list.
_TOML_TABLE = re.compile(r"^[ \t]*+\[(?![\d\s]*+,).*|\b\w++[\"' \t]*+=[ \t]*+[\[{]", re.MULTILINE)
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
        check_depth(self._source, depth, self._line)
        if isinstance(value, dict | Pairs):
            entries = value.items() if isinstance(value, dict) else value
            pairs = Pairs((self.wrap(key), self.wrap(item, depth + 1)) for key, item in entries)
            return Node(pairs, pairs[0][0].line if pairs else self._line)
        if isinstance(value, list):
            nodes = [self.wrap(item, depth + 1) for item in value]
            return Node(nodes, nodes[0].line if nodes else self._line)
        return Node(value, self._find(value))


def parse_json(source: Source, text: str) -> Node:
    """Strict JSON, or failing that the looser kind with comments and trailing commas."""
    decoder = json.JSONDecoder(object_pairs_hook=Pairs, parse_float=_number, strict=False)
    try:
        return _Locator(source, text).wrap(guarded(source, text, decoder.decode))
    except json.JSONDecodeError as error:
        try:
            return parse_python(source, text)
        except InputError:
            cause = f"{error.msg.lower()}, at column {error.colno}"
            message = f"this is not JSON: {cause}. Mend it there."
            raise source.error(message, error.lineno) from None


def parse_toml(source: Source, text: str) -> Node:
    if re.search(rf"""(?:\.[ \t]*[\w"'-]{{1,99}}[ \t]*){{{limits.NESTING + 1}}}""", text):
        check_depth(source, limits.NESTING + 1, None)
    tables = len(set(_TOML_TABLE.findall(text))) + text.count(".")
    if text.count("=") + 4 * tables > limits.TOML_KEYS:
        raise source.too_large("the number of keys and tables", f"{limits.TOML_KEYS:,}")
    try:
        tree = guarded(source, text, lambda it: tomllib.loads(it, parse_float=_number))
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
                check_depth(source, len(stack), line)
                stack.append(Node([], line))
            elif isinstance(event, yaml.CollectionEndEvent):
                items, line = stack.pop()
                if isinstance(event, yaml.MappingEndEvent):
                    items = Pairs(zip(items[::2], items[1::2], strict=True))
                stack[-1].value.append(Node(items, line))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", "bad character")
        message = f"this is not YAML: {cause}. Check the indentation and the brackets."
        raise source.error(message, mark and mark.line + 1) from None
    documents: list[Node] = [node for node in stack[0].value if node.value is not None]
    if documents[1:]:
        raise source.error("a second YAML document begins. Keep one in a file.", documents[1].line)
    return documents[0] if documents else Node(Pairs(), None)
