"""The two ways a question is refused: it is unclear, or it is too large."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

SHOWN_FAULTS = 4
_OPTION = re.compile("\ue000(\\w*)\ue001(.*?)\ue001(.*?)\ue002")


def option(name: str, example: object = "", python: str | None = None) -> str:
    """A place in a message for an option, which the command line and Python each word their way.

    >>> message = f"Give {option('stop_at', 9)}, or run {command('check')}."
    >>> worded(message, as_flags=True), worded(message)
    ('Give --stop-at 9, or run `check`.', 'Give stop_at=9, or run check().')
    """
    is_word = isinstance(example, str) and example
    in_python = python or (repr(example) if is_word else str(example))
    return f"\ue000{name}\ue001{'' if example is True else example}\ue001{in_python}\ue002"


def command(name: str, python: str | None = None) -> str:
    return f"\ue000\ue001{name}\ue001{python or f'{name}()'}\ue002"


def worded(message: str, as_flags: bool = False) -> str:
    def words(match: re.Match[str]) -> str:
        name, on_the_command_line, in_python = match.groups()
        if not as_flags:
            return f"{name}={in_python or '...'}" if name else in_python
        if not name:
            return f"`{on_the_command_line}`"
        return f"--{name.replace('_', '-')} {on_the_command_line}".rstrip()

    return _OPTION.sub(words, message)


class Note(UserWarning):
    """How an input was read, or what was assumed about it."""

    def __str__(self) -> str:
        return worded(self.args[0])


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong, with its remedy.

    `subject` names the entry at fault, such as `("jump", 27)`, so that a reader can add its line.
    """

    message: str
    subject: Hashable = None
    place: str = ""

    def worded(self, as_flags: bool = False) -> str:
        message = worded(self.message, as_flags)
        if self.place:
            return f"{self.place}: {message}"
        begins_with_key = re.match(r"\w*_|\w+ ?=", message)
        return message if begins_with_key else message[:1].upper() + message[1:]

    def __str__(self) -> str:
        return self.worded()


class InputError(ValueError):
    """A board, a rule, a question or a file cannot be used.

    The message has a line for each of the first few faults, and `faults` has them all.
    """

    def __init__(self, *faults: Fault | str) -> None:
        super().__init__(*faults)
        self.faults = tuple(Fault(each) if isinstance(each, str) else each for each in faults)

    def lines(self, as_flags: bool = False) -> list[str]:
        lines = [fault.worded(as_flags) for fault in self.faults[: SHOWN_FAULTS + 1]]
        if len(self.faults) > len(lines):
            lines[-1] = (
                f"There are {len(self.faults) - SHOWN_FAULTS:,} more faults. Mend these first."
            )
        return lines

    def __str__(self) -> str:
        return "\n".join(self.lines())


class LimitError(InputError):
    """The question is sound, but past a stated limit on size or work."""


class TooCostly(LimitError):
    """One way of working out an answer is past its budget. Another way may not be."""

    reason = ""

    @classmethod
    def of(cls, reason: str, exact: bool = False, digits: int | None = None) -> "TooCostly":
        """A solver gives the facts: the reason, and what was asked of it. The remedy follows."""
        remedy = "Ask for fewer digits." if digits else "Ask about something smaller."
        if exact:
            remedy = f"Leave out {option('exact', True)} to get proven digits."
        error = cls(f"{reason} {remedy}")
        error.reason = reason[:1].upper() + reason[1:]
        return error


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
