"""Source code in any of the usual languages, as tokens grouped by their brackets.

Tables of numbers look alike in all these languages, so one scanner serves, and it forgives what it
does not know. It takes time in step with the text, which Pygments' lexers do not: some take
quadratic time over comments that are never closed.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..basics import limits
from .source import Source

_HASH_LANGUAGES = (".py", ".pyw", ".ipynb", ".r", ".rmd", ".jl")
_TYPE_PART = r"[\w ,.\[\]?:*|]"
_TOKEN = rf"""
    (?P<define> \#define\b )
  | (?P<condition> \#(?:if|ifdef|ifndef|elif|else)\b CONDITION )
  | (?P<skipped> \s++ | \\\n | (?<!\.)\#.* | SLASHES.* | /\*(?s:.*?)(?:\*/|\Z)
      | (?<=\w)<(?:(?=[A-Za-z?\[])(?:{_TYPE_PART}|<{_TYPE_PART}{{0,80}}+>){{1,120}}+)?> )
  | (?P<string> "{{3}}(?s:.*?)(?:"{{3}}|\Z) | '{{3}}(?s:.*?)(?:'{{3}}|\Z) | `[^`]*+`?
      | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'? )
  | (?P<number> \.?\d(?:[eE][+-]\d|[\w.])*+ )
  | (?P<name> [^\W\d][\wDOT]*+ )
  | (?P<operator> <<- | <- | := | => | -> | :: | \*\* | \+\+ | -- | [-+*/|&%<>!=]==? | . )
"""
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    """A name, a number, a string or an operator. A bracket holds the tokens up to its partner."""

    kind: str
    text: str
    line: int
    begins_line: bool = False
    inside: Sequence["Token"] = ()


def tokens_of(source: Source, text: str) -> list[Token]:
    """A bracket's kind is "group", or "unclosed" if it has no partner."""
    if len(text) > limits.SOURCE_CODE_BYTES:
        limit = f"{limits.SOURCE_CODE_BYTES // 2**20} MB for source code. Save the board as JSON"
        raise source.too_large("the file's size", limit)
    levels: list[list[Token]] = [[]]
    openers: list[Token] = []

    def close(kind: str) -> None:
        inside = levels.pop()
        levels[-1].append(openers.pop()._replace(kind=kind, inside=inside))

    for token in _scan(source, text):
        if token.kind != "operator" or token.text not in "()[]{}":
            levels[-1].append(token)
        elif token.text in _CLOSERS:
            if len(openers) >= limits.CODE_NESTING:
                raise source.too_large("the nesting", f"{limits.CODE_NESTING} levels", token.line)
            openers.append(token)
            levels.append([])
        elif any(_CLOSERS[opener.text] == token.text for opener in reversed(openers)):
            while _CLOSERS[openers[-1].text] != token.text:
                close("unclosed")
            close("group")
        else:
            levels[-1].append(token)
    while openers:
        close("unclosed")
    return levels[0]


def _scan(source: Source, text: str) -> Iterator[Token]:
    divides = source.suffix in _HASH_LANGUAGES or re.search(r"^ *def \w+\(.*:$", text, re.MULTILINE)
    slashes = r"(?:^|(?<=[,;\]}]\s))//" if divides else "//"  # In Python, // is an operator.
    dot = "." if source.suffix in (".r", ".rmd") else ""  # In R, a name may have dots.
    pattern = _TOKEN.replace("SLASHES", slashes).replace("DOT", dot)
    pattern = pattern.replace("CONDITION", "(?!)" if divides else ".*")  # for C's preprocessor
    line, last_line = 1, 0
    for match in re.finditer(pattern, text, re.VERBOSE | re.MULTILINE):
        kind, word = match.lastgroup or "", match[0]
        if kind != "skipped":
            yield Token(kind, word, line, line > last_line)
            last_line = line + word.count("\n")
        line += word.count("\n")


def split(tokens: Sequence[Token], *separators: str) -> list[list[Token]]:
    """The runs of tokens between separators. A separator may end the last run."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == "operator" and token.text in separators:
            runs.append([])
        else:
            runs[-1].append(token)
    return runs if runs[-1] else runs[:-1]


def flattened(tokens: Sequence[Token]) -> list[Token]:
    """The tokens, with all that is inside their brackets."""
    found, waiting = [], list(reversed(tokens))
    while waiting:
        found.append(token := waiting.pop())
        waiting += reversed(token.inside)
    return found
