"""Single values as people write them, turned into exact ones or refused."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import TypeVar

from .errors import InputError, LimitError, listing, quote, suggestion

Word = TypeVar("Word", bound=str)

_WHOLE = re.compile(r"([+-]?\d{1,1000})(?:[.,]0{1,2}|\.0{4,}|\.)?")
_SCIENTIFIC = re.compile(r"\d(?:\.(\d{1,40}))?e\+?(\d\d?)", re.IGNORECASE)
_RATIO = re.compile(
    r"[+-]?(?:\d{1,200}\.?\d{0,200}|\.\d{1,200})(?:e[+-]?\d{1,3})?|\d{1,200}/\d{1,200}"
)
_YES = frozenset({"true", "yes", "on", "1", "ya"})
_NO = frozenset({"false", "no", "off", "0", "tidak"})


def as_whole(value: object) -> int | None:
    """The whole number that a value spells, if any.

    Three zeros after a point or comma may be thousands, so that spelling is not read.

    >>> [as_whole(value) for value in (14, 14.0, " 14 ", "14.0", "12.5", "1.000", True)]
    [14, 14, 14, 14, None, None, None]
    """
    if type(value) is int:
        return value
    if isinstance(value, str):
        match = _WHOLE.fullmatch(value.strip())
        return int(match[1]) if match else _scientific(value.strip())
    if isinstance(value, bool):
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and math.isfinite(value) and value == math.floor(value):
        return int(math.floor(value))  # noqa: RUF046  numpy floors to a float
    return None


def _scientific(text: str) -> int | None:
    """Spreadsheets round to 1.23457E+06, so every digit must be given, unless it is like 1e6."""
    match = _SCIENTIFIC.fullmatch(text)
    if not match or (match[1] and int(match[2]) > len(match[1])):
        return None
    number = Fraction(text)
    return int(number) if number.denominator == 1 else None


def whole(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """A whole number from `least` up, whose stated limit is `most`."""
    number = as_whole(value)
    if number is None or number < least:
        raise InputError(f"{quote(value)} cannot be {name}. Use a whole number, {least} or more.")
    if most is not None and number > most:
        limit = f"{most:,}" if most < 10**15 else f"10^{round(math.log10(most))}"
        raise LimitError(f"the limit on {name} is {limit}, and {quote(value)} is past it.")
    return number


def as_ratio(value: object) -> Fraction | None:
    """The fraction that a value spells, if any. A float means the decimal that it prints as.

    >>> as_ratio(0.1), as_ratio("1/3"), as_ratio("1/0")
    (Fraction(1, 10), Fraction(1, 3), None)
    """
    if isinstance(value, bool):
        return None
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).replace(" ", "").lower() if isinstance(value, str | Real) else ""
    try:
        return Fraction(text) if _RATIO.fullmatch(text) else None
    except ZeroDivisionError:
        return None


def items(value: object) -> list[object]:
    """A list given as a list, as one value, as "1,6" or as "none"."""
    if isinstance(value, str):
        words = re.split(r"[\s,;]+", value.strip().strip("[]()").strip())
        return [] if value.strip().lower() == "none" else [word for word in words if word]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return list(value)
    return [] if value is None else [value]


def truth(value: object, name: str) -> bool:
    """True or false, in any usual spelling."""
    text = quote(value).strip("' ").lower()
    if text not in _YES | _NO:
        raise InputError(f"{quote(value)} cannot be {name}. Use true or false.")
    return text in _YES


def choice(value: object, name: str, valid: Sequence[Word]) -> Word:
    """One of a few words, in any letter case."""
    text = re.sub(r"[\s_]+", "-", value.strip().lower()) if isinstance(value, str) else None
    for word in valid:
        if word == text:
            return word
    remedy = suggestion(value, valid)
    if remedy.endswith("?"):
        remedy += f" The choices are {listing(valid)}."
    raise InputError(f"{quote(value)} is not a known {name}. {remedy}")
