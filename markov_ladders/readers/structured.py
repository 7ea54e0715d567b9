"""A board from a tree: tables of jumps, lists of pairs or lists of objects."""

import re
from collections import Counter

from ..basics.errors import quote, suggestion
from ..basics.values import as_whole
from .draft import SETTINGS, Draft
from .nodes import Node, Pairs
from .typed import read_jumps
from .words import KEYS, KINDS, field, plain


def read_tree(draft: Draft, tree: Node, variables: bool = False) -> None:
    """If `variables`, the top keys are a program's own names, such as SNAKE_POSITIONS."""
    if not isinstance(tree.value, Pairs) or _is_jumps(tree):
        _read_jumps(draft, tree, None)
        return
    for name, node in tree.value:
        text = name.value if isinstance(name.value, str) else quote(name.value)
        key = KEYS.get(plain(text)) or (_guess(text, node, len(tree.value)) if variables else None)
        if key in ("ladders", "snakes", "jumps"):
            if draft.claim(key, name.line):
                _read_jumps(draft, node, KINDS.get(key))
        elif key in ("rules", "board"):
            if node.value is not None and draft.claim(key, name.line):
                _read_section(draft, key, node)
        elif key in SETTINGS:
            _read_setting(draft, key, node, name.line)
        elif key != "note" and not text.startswith(("$", "//", "_comment")):
            draft.unknown(name.value, name.line)


def _is_jumps(node: Node) -> bool:
    pairs = node.value
    return bool(pairs) and all(as_whole(key.value) is not None for key, _ in pairs)


def _guess(name: str, node: Node, variables: int) -> str | None:
    """What a variable holds, from the words in its name."""
    parts = plain(name).split("_")
    kinds = {KEYS[part] for part in parts if KEYS.get(part) in ("ladders", "snakes", "jumps")}
    if not isinstance(node.value, Pairs | list):
        return None
    if kinds:
        return kinds.pop() if len(kinds) == 1 else "jumps"
    return "board" if variables == 1 else None


def _read_section(draft: Draft, key: str, node: Node) -> None:
    if key == "rules" and isinstance(node.value, str):
        draft.set("preset", node.value, node.line)
    elif key == "rules" and (not isinstance(node.value, Pairs) or _is_jumps(node)):
        draft.fault('rules must be a table of rule = value, such as overshoot = "stay".', node.line)
    else:
        read_tree(draft, node)


def _read_setting(draft: Draft, key: str, node: Node, line: int | None) -> None:
    value = node.plain()
    if isinstance(value, Pairs):
        [(repeated, _)] = Counter(name for name, _ in value).most_common(1)
        draft.fault(f"{quote(repeated)} is given twice in {key}. Keep one.", line)
    elif key == "name" and not isinstance(value, dict | list):
        text = "" if value is None else value
        draft.set(key, text if isinstance(text, str) else quote(text), line)
    else:
        draft.set(key, value, line)


def _read_jumps(draft: Draft, node: Node, kind: str | None) -> None:
    if isinstance(node.value, Pairs) and _names_an_end(node.value):
        _read_object(draft, node, kind)
    elif isinstance(node.value, Pairs):
        for key, end in node.value:
            _read_entry(draft, key, end, kind)
    elif isinstance(node.value, list):
        for item in node.value:
            _read_item(draft, item, kind)
    elif isinstance(node.value, str):
        read_jumps(draft, node.value, kind, node.line)
    elif node.value is not None:
        draft.fault(f"{quote(node.value)} is not a table or a list of jumps.", node.line)


def _names_an_end(pairs: Pairs) -> bool:
    return any(field(quote(key.value))[0] == "end" for key, _ in pairs[:9])


def _read_entry(draft: Draft, key: Node, end: Node, kind: str | None) -> None:
    is_word = isinstance(key.value, str) and not key.value.isdigit()
    meaning = KEYS.get(plain(key.value)) if is_word else None
    only = end.value[0] if isinstance(end.value, Pairs) and len(end.value) == 1 else None
    if meaning in ("ladders", "snakes") and kind is None:
        _read_jumps(draft, end, KINDS[meaning])
    elif meaning:
        draft.fault(
            f"{quote(key.value)} stands among the jumps. Move it above their heading.", key.line
        )
    elif only and re.fullmatch(r"\d+", str(only[0].value)):
        decimals, end = only  # TOML takes the key 14.0 for a table 14 with a key 0.
        draft.jump(f"{key.plain()}.{decimals.value}", end.plain(), kind, key.line)
    else:
        draft.jump(key.plain(), end.plain(), kind, key.line)


def _read_item(draft: Draft, item: Node, kind: str | None) -> None:
    if isinstance(item.value, Pairs) and not _is_jumps(item):
        _read_object(draft, item, kind)
    elif isinstance(item.value, Pairs | str):
        _read_jumps(draft, item, kind)
    elif isinstance(item.value, list) and len(item.value) == 2:
        draft.jump(item.value[0].plain(), item.value[1].plain(), kind, item.line)
    else:
        draft.fault(f"{quote(item.plain())} is not a jump. Write a pair, [from, to].", item.line)


def _read_object(draft: Draft, node: Node, kind: str | None) -> None:
    found: dict[str, object] = {}
    for key, value in node.value:
        meaning = field(quote(key.value))[0]
        if meaning is None:
            remedy = suggestion(key.value, ["from", "to", "kind", "note"])
            return draft.fault(
                f"{quote(key.value)} is not a known part of a jump. {remedy}", key.line
            )
        if meaning in found and meaning != "note":
            return draft.fault(f"the jump's {meaning} is given twice. Keep one.", key.line)
        found[meaning] = value.plain()
    return draft.record(found, kind, node.line)
