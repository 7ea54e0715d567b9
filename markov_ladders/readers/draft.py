"""What a file says about a board, and on which lines, before it is checked as a whole."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ..basics import limits
from ..basics.errors import MOST_FAULTS, Fault, LimitError, quote, suggestion
from ..basics.values import as_whole
from ..spec.rules import PARSERS
from .words import KEYS, KINDS, plain

SETTINGS = frozenset({"name", "squares", "columns", "traps", "miss_turn", *PARSERS})


@dataclass
class Draft:
    """Every form of file is read into one of these, so that all forms have one meaning."""

    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    jumps: dict[str, list[tuple[int, int]]] = field(
        default_factory=lambda: {"ladder": [], "snake": []}
    )
    title: str = ""
    lines: dict[Hashable, int | None] = field(default_factory=dict)
    faults: list[tuple[int, Fault]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def place(self, line: int | None) -> str:
        return f"{self.name}, line {line}" if line else self.name

    def fault(self, message: str, line: int | None) -> None:
        self.faults.append((line or 0, Fault(message, place=self.place(line))))
        if len(self.faults) >= MOST_FAULTS:
            rest = f"reading stopped at {MOST_FAULTS} faults, the limit. Mend these first."
            raise LimitError(*(fault for _, fault in self.faults), Fault(rest, place=self.name))

    def claim(self, key: str, line: int | None) -> bool:
        """Note that a key is given, and tell whether this is the first time."""
        if key in self.lines:
            earlier = f", here and on line {self.lines[key]}" if self.lines[key] != line else ""
            self.fault(f"{key} is given twice{earlier}. Keep one.", line)
            return False
        self.lines[key] = line
        return True

    def set(self, key: str, value: object, line: int | None) -> None:
        if self.claim(key, line):
            self.settings[key] = value

    def unknown(self, word: object, line: int | None) -> None:
        known = [key for key in dict.fromkeys(KEYS.values()) if key not in ("note", "board")]
        self.fault(f"{quote(word)} is not a known key. {suggestion(word, known)}", line)

    def add_title(self, text: str, line: int) -> None:
        """The first title names the board, so it needs a note only if it might be a jump."""
        if self.title or re.search(r"\d\D+\d", text):
            self.notes.append(f"{self.place(line)}: {quote(text)} was read as a title.")
        self.title = self.title or text[: limits.NAME_CHARACTERS]

    def kind(self, word: object, line: int | None) -> str | None:
        """Ladder or snake, from any word for them, or None if no word is given."""
        if word in (None, ""):
            return None
        if (kind := KINDS.get(plain(quote(word)))) is None:
            remedy = suggestion(word, ["ladder", "snake"])
            self.fault(f"{quote(word)} is not a kind of jump. {remedy}", line)
        return kind

    def jump(self, first: object, second: object, kind: str | None, line: int | None) -> None:
        start, end = as_whole(first), as_whole(second)
        if first in (None, "") or second in (None, ""):
            part = "start" if first in (None, "") else "end"
            self.fault(f"the jump has no {part}. Give both squares, as in 4 -> 14.", line)
        elif start is None or end is None:
            culprit = quote(first if start is None else second).strip("'")
            self.fault(f"{culprit} is not a square. Use a whole number.", line)
        else:
            self.jumps[kind or ("ladder" if end > start else "snake")].append((start, end))
            self.lines[start, end] = line
            if sum(map(len, self.jumps.values())) > limits.JUMPS:
                message = f"the number of jumps is past the limit of {limits.JUMPS:,}."
                raise LimitError(Fault(message, place=self.place(line)))

    def record(self, parts: dict[str, object], kind: str | None, line: int | None) -> None:
        """A jump from its named parts. A top and a bottom with no kind are a ladder's."""
        stated = self.kind(parts.get("kind"), line)
        if stated and kind and stated != kind:
            self.fault(
                f"a {stated} is listed among the {kind}s. Move it, or correct its kind.", line
            )
        elif parts.keys() & {"low", "high"} and parts.keys() & {"start", "end"}:
            self.fault("the jump's squares are named in two ways. Use from and to.", line)
        elif parts.keys() & {"low", "high"}:
            ends = parts.get("low"), parts.get("high")
            kind = stated or kind or "ladder"
            self.jump(*(ends if kind == "ladder" else ends[::-1]), kind, line)
        else:
            self.jump(parts.get("start"), parts.get("end"), stated or kind, line)

    @property
    def empty(self) -> bool:
        return not (self.lines or self.faults)
