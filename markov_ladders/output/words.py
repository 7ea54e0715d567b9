"""A language: its phrases, from one catalogue file, and how it writes numbers."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from ..basics.numbers import Approximate, Exact, Infinite, Number, integer_text, to_decimal
from ..basics.values import choice
from .documents.blocks import Math, Strong, Text, joined, plain

CATALOGUES = Path(__file__).parent / "catalogues"
SHORT_FRACTION = 23  # digits, above and below together


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def phrases(language: str) -> dict[str, str]:
    return dict(_flat(tomllib.loads((CATALOGUES / f"{language}.toml").read_text("utf-8"))))


class Words:
    """Call it with a key and values for its {places}. What a catalogue lacks is said in English.

    In a phrase **this** is strong. A key may have a twin, key_one, for when `count` is 1.
    """

    def __init__(self, language: str = "en", long_fractions: bool = False) -> None:
        known = sorted(path.stem for path in CATALOGUES.glob("*.toml"))
        self.language = choice(language, "language", known)
        self._own, self._english = phrases(self.language), phrases("en")
        self.long_fractions = long_fractions

    def phrase(self, key: str, one: bool = False) -> str:
        catalogue = self._own if key in self._own else self._english
        return catalogue.get(f"{key}_one" if one else key, catalogue[key])

    def __call__(self, key: str, **values: "Text | int") -> Text:
        parts: list[Text] = []
        for index, run in enumerate(self.phrase(key, values.get("count") == 1).split("**")):
            pieces = re.split(r"\{(\w+)\}", run)
            filled = tuple(values[piece] if at % 2 else piece for at, piece in enumerate(pieces))
            text = tuple(integer_text(it) if isinstance(it, int) else it for it in filled)
            parts.append(Strong(text) if index % 2 else text)
        return tuple(parts)

    def plain(self, key: str, **values: "Text | int") -> str:
        return plain(self(key, **values))

    def listed(self, things: Iterable[object], last: str = "and", most: int = 30) -> Text:
        parts: list[Any] = [str(it) if isinstance(it, int) else it for it in things]
        if len(parts) > most:
            parts[most - 1 :] = [self("list.more", count=len(parts) - most + 1)]
        if len(parts) < 2:
            return tuple(parts)
        return joined(parts[:-1], ", "), f" {self.phrase(f'list.{last}')} ", parts[-1]

    def local(self, digits: str) -> str:
        """Digits with this language's decimal mark and thousands mark."""
        marks = {".": self.phrase("number.decimal_mark"), ",": self.phrase("number.thousands_mark")}
        return digits.translate(str.maketrans(marks))

    def grouped(self, count: int) -> str:
        return self.local(f"{count:,}")

    def decimal(self, number: Number, digits: int | None = None, scale: int = 1) -> str:
        """Proven digits only: all of them, or at most `digits`."""
        if isinstance(number, Infinite):
            return self.phrase("number.infinite")
        if digits is None:
            return self.local(number.decimal)
        if isinstance(number, Approximate):
            return self.local(to_decimal(number._middle * scale, number._radius * scale, digits))
        return self.local(to_decimal(number * scale, Fraction(0), digits))

    def percent(self, number: Number, digits: int = 4) -> str:
        return f"{self.decimal(number, digits, 100)}%"

    def is_short(self, number: Number) -> bool:
        if not isinstance(number, Exact):
            return False
        return self.long_fractions or number.numerator * number.denominator < 10**SHORT_FRACTION

    def value(self, number: Number, digits: int = 6) -> Math:
        """A short fraction, or else a decimal."""
        if isinstance(number, Exact) and self.is_short(number):
            return Math(number)
        return Math(self.decimal(number, digits))

    def equals(self, number: Number, digits: int = 6) -> tuple[Any, ...]:
        """The atoms "= 7/3 ≈ 2.33333", less whichever adds nothing."""
        if isinstance(number, Infinite):
            return "=", "∞"
        text = self.decimal(number, digits)
        sign = "=" if isinstance(number, Exact) and _terminates(number, digits) else "≈"
        if not self.is_short(number):
            return sign, text
        return ("=", number) if Fraction(number).denominator == 1 else ("=", number, sign, text)

    def proof(self, number: Number, briefly: bool = True) -> str:
        """How a number is known: its fraction, the size of that, or by proven digits."""
        manner = "brief" if briefly else "full"
        if isinstance(number, Infinite):
            return ""
        if isinstance(number, Approximate):
            return self.phrase("number.proven")
        if self.is_short(number):
            return self.plain("number.fraction", fraction=str(number))
        top, bottom = (len(integer_text(part)) for part in (number.numerator, number.denominator))
        return self.plain(
            f"number.long_{manner}", top=self.grouped(top), bottom=self.grouped(bottom)
        )

    def chance_of_error(self, pvalue: float) -> str:
        return "< 1e-99" if 0 < pvalue < 1e-99 else self.local(f"{pvalue:.2g}")


def _terminates(number: Fraction, digits: int) -> bool:
    return Fraction(Decimal(to_decimal(number, Fraction(0), digits))) == number
