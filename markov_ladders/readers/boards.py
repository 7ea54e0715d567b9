"""A board and its rules from a name, a file or flags alone, with every fault found in one go."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

from ..basics.errors import Fault, InputError, refuse
from ..basics.values import items, whole
from ..spec.board import Board, Jumps, no_jump, pairs
from ..spec.fit import circle_faults, misfits
from ..spec.rules import PARSERS, Rules, overridden, parse_rules
from .draft import Draft
from .forms import read_draft
from .source import opened

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("boards/*.toml"))}
USUAL_SQUARES = 100


class Read(NamedTuple):
    board: Board
    rules: Rules
    notes: list[str]  # what was assumed


def read_board(
    source: str | PathLike[str] | None,
    squares: object = None,
    add: Jumps | list[tuple[str, str]] = (),
    remove: Iterable[object] = (),
    rules: Mapping[str, object] | None = None,
) -> Read:
    """The other arguments override the file, before anything is checked."""
    draft = Draft("") if source is None else _draft(fspath(source))
    if squares is not None:
        draft.settings["squares"], draft.lines["squares"] = squares, None
    elif "squares" not in draft.settings:
        draft.settings["squares"] = USUAL_SQUARES
        where = f"{draft.name}: no" if draft.name else "No"
        draft.notes.append(
            f"{where} size is given, so {USUAL_SQUARES} squares are assumed. Set it with --squares."
        )
    _change_jumps(draft, add, remove)
    return _checked(draft, rules or {})


def _draft(name: str) -> Draft:
    """A file beats a built-in board of the same name."""
    built_in = name.lower() in BUILT_IN and not isfile(name)
    hint = "Check the path, or run `boards` to see the built-in boards."
    if near := get_close_matches(name[:60].lower(), BUILT_IN, n=1):
        hint = f"Did you mean the built-in board '{near[0]}'?"
    with opened(BUILT_IN[name.lower()] if built_in else name, hint) as source:
        if built_in:
            source.name = name
        return read_draft(source)


def _change_jumps(draft: Draft, add: Any, remove: Iterable[object]) -> None:
    if gone := {whole(square, "a square to remove a jump from") for square in items(remove)}:
        starts = {start for jumps in draft.jumps.values() for start, _ in jumps}
        draft.faults += [(0, no_jump(square, starts)) for square in sorted(gone - starts)]
        for jumps in draft.jumps.values():
            jumps[:] = [jump for jump in jumps if jump[0] not in gone]
    for start, end in pairs(add):
        draft.jump(start, end, None, None)


def _checked(draft: Draft, overrides: Mapping[str, object]) -> Read:
    own, faults = parse_rules({key: it for key, it in draft.settings.items() if key in PARSERS})
    changes, wrong = parse_rules(overrides)
    draft.faults += [(0, fault) for fault in wrong]
    draft.lines.update(dict.fromkeys(changes))
    settled = overridden(own, changes)
    parts: dict[str, Any] = {"name": draft.title}
    parts |= {key: it for key, it in draft.settings.items() if key not in PARSERS}
    board = rules = None
    try:
        board = Board(ladders=draft.jumps["ladder"], snakes=draft.jumps["snake"], **parts)
    except InputError as error:
        faults += error.faults
    try:
        rules = Rules(**settled)
    except InputError as error:
        faults += error.faults
    if board and rules:
        faults += misfits(board, rules)
    elif settled.get("chain_jumps", True):
        jumps = draft.jumps["ladder"] + draft.jumps["snake"]
        faults += circle_faults({start: end for start, end in jumps if start != end})
    for fault in faults:
        line = draft.lines.get(fault.subject) or 0
        draft.faults.append((line, Fault(fault.message, place=draft.place(line) if line else "")))
    refuse([fault for _, fault in sorted(draft.faults, key=lambda located: located[0])])
    assert board is not None
    assert rules is not None
    return Read(board, rules, draft.notes)
