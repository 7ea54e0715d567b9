"""The two ways a question is refused: it is unclear, or it is too large."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

SHOWN_FAULTS = 4


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong, with its remedy.

    `subject` names the entry at fault, such as `("jump", 27)`, so that a reader can add its line.
    """

    message: str
    subject: Hashable = None
    place: str = ""

    def __str__(self) -> str:
        if self.place:
            return f"{self.place}: {self.message}"
        begins_with_key = re.match(r"\w*_|\w+ =", self.message)
        return self.message if begins_with_key else self.message[:1].upper() + self.message[1:]


class InputError(ValueError):
    """A board, a rule, a question or a file cannot be used.

    The message has a line for each of the first few faults, and `faults` has them all.
    """

    def __init__(self, *faults: Fault | str) -> None:
        super().__init__(*faults)
        self.faults = tuple(Fault(each) if isinstance(each, str) else each for each in faults)

    def lines(self) -> list[str]:
        if len(self.faults) <= SHOWN_FAULTS + 1:
            return list(map(str, self.faults))
        rest = f"There are {len(self.faults) - SHOWN_FAULTS:,} more faults. Mend these first."
        return [*map(str, self.faults[:SHOWN_FAULTS]), rest]

    def __str__(self) -> str:
        return "\n".join(self.lines())


class LimitError(InputError):
    """The question is sound, but past a stated limit on size or work."""


def refuse(faults: Sequence[Fault]) -> None:
    """Raise all the faults at once, if there are any."""
    if faults:
        raise InputError(*faults)


def quote(value: object) -> str:
    r"""A user's value, made short and printable for a message.

    >>> print(quote("red\x1b[31m"))
    'red\x1b[31m'
    """
    try:
        text = repr(value) if isinstance(value, str) else str(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"
    return text if len(text) <= 60 else f"{text[:57]}..."


def listing(words: Iterable[object], last: str = "and") -> str:
    """Words as a sentence lists them.

    >>> listing([3, 16, 20])
    '3, 16 and 20'
    """
    *others, final = map(str, words)
    return f"{', '.join(others)} {last} {final}" if others else final


def nearest(word: object, valid: Sequence[str], likeness: float = 0.75) -> str | None:
    """The valid word of which this one may be a misspelling.

    >>> [nearest(word, ["ladders", "size"]) for word in ("laders", "szie", "players")]
    ['ladders', 'size', None]
    """
    text = word[:60].lower() if isinstance(word, str) else ""
    shuffled = [other for other in valid if sorted(other) == sorted(text)]
    return next(iter(shuffled or get_close_matches(text, valid, n=1, cutoff=likeness)), None)


def suggestion(word: object, valid: Sequence[str]) -> str:
    """The remedy for an unknown word: the nearest valid one, or else all of them.

    >>> suggestion("overshot", ["overshoot", "die"])
    "Did you mean 'overshoot'?"
    """
    near = nearest(word, valid, likeness=0.66 if isinstance(word, str) and len(word) < 4 else 0.75)
    return f"Did you mean '{near}'?" if near else f"Use {listing(valid, 'or')}."
