"""A board typed as plain text: "4 -> 14", "4-14" or "4 to 14", under headings or not."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from ..basics.errors import quote
from .draft import SETTINGS, Draft
from .tables import Line
from .words import KEYS, KINDS, plain

_NUMBER = r"\d++(?:\.\d++)?+"
_ARROW = (
    r"(?:[-–—=]*+>|[-–—−→⇒➔➡:=]|(?:(?:goes |leads )?(?:up |down )?to|ke|naik ke|turun ke)(?![a-z]))"
)
_KIND = "|".join(sorted(KINDS, key=len, reverse=True))
_JUMP = re.compile(
    rf"""[\s,;]*+ (?:(?:and|dan)\s++)? (?:(?P<kind>{_KIND})(?![a-z])[\s:]*+)?
    (?:(?:from|dari|at)\s*+)?
    (?: [(\[] \s*+ (?P<a>{_NUMBER}) \s*+ (?:,|{_ARROW}) \s*+ (?P<b>{_NUMBER}) \s*+ [)\]]
      | (?P<c>{_NUMBER}) \s*+ {_ARROW} \s*+ (?P<d>{_NUMBER})?+
      | (?P<e>{_NUMBER}) (?:\s*+[,;]\s*+|\s++) (?P<f>{_NUMBER}) (?=[\s,;.]*+$) )
    (?:\s*+ \(?(?P<after>{_KIND})\)? (?=\s*+(?:[,;.]|$)))? (?=[\s,;.]|$)""",
    re.VERBOSE | re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,4}[.)])\s+(?=\S)")
_LABEL = re.compile(r"\[?([^\W\d][^:=\d\]()]{0,60}?)\s*(?:\(\d+\)\s*)?(?:[:=\]]\s*(.*)|$)")
_SIZE = re.compile(
    r"(\d+)\s+(?:squares|petak|kotak)\.?|(?:squares|size|petak)\s+(\d+)", re.IGNORECASE
)
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}(?:[ T]\d\d:\d\d(?::\d\d)?)?")


def read_typed(draft: Draft, lines: Iterable[Line]) -> None:
    kind, started = None, False
    for number, line in lines:
        text = line.strip()
        text = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
        label = _LABEL.fullmatch(text)
        key = KEYS.get(plain(label[1])) if label else None
        if size := _SIZE.fullmatch(text):
            draft.set("squares", size[1] or size[2], number)
        elif label and key in SETTINGS and label[2]:
            draft.set(key, label[2].strip("\"'"), number)
        elif label and key in ("ladders", "snakes", "jumps", "rules", "board"):
            kind = KINDS.get(key)
            read_jumps(draft, label[2] or "", kind, number)
        elif key == "note":
            continue
        elif not started and draft.empty and is_title(text):
            draft.add_title(text, number)
            continue
        elif label and key is None and plain(label[1]) not in KINDS:
            draft.unknown(label[1], number)
        else:
            read_jumps(draft, text, kind, number)
        started = True


def is_title(text: str) -> bool:
    """Words that could be neither a jump nor a setting, however badly typed."""
    text = _DATE.sub("", text[:2000])
    label = _LABEL.fullmatch(text)
    if label and get_close_matches(plain(label[1]), KEYS, n=1, cutoff=0.8):
        return KEYS.get(plain(label[1])) == "jumps" and not label[2]
    jump_like = rf"\d(?:\s*+(?:{_ARROW}|[,;])|\s)\s*+(?:\d|$)|>|→|^(?:{_KIND})\W+(?:from |dari )?\d"
    return bool(re.search(r"[^\W\d]{2}", text)) and not re.search(jump_like, text, re.IGNORECASE)


def read_jumps(draft: Draft, text: str, kind: str | None, line: int | None) -> None:
    """Every jump in a piece of text, which must hold nothing else."""
    at, text = 0, text.rstrip(" \t,;.")
    while at < len(text):
        match = _JUMP.match(text, at)
        if match is None or (match["e"] and at):
            rest = quote(text[at:].lstrip(" \t,;"))
            draft.fault(
                f"{rest} is not understood. Write a jump as 4 -> 14, or a comment after #.", line
            )
            return
        stated = draft.kind(match["kind"] or match["after"], line) or kind
        start, end = match["a"] or match["c"] or match["e"], match["b"] or match["d"] or match["f"]
        draft.jump(start, end, stated, line)
        at = match.end()
