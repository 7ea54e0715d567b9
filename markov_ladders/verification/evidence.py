"""The arguments of `verify`, as evidence."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from os import PathLike
from typing import Any, NamedTuple

from ..basics import limits
from ..basics.errors import InputError, quote
from ..basics.values import as_ratio, choice, whole
from ..queries.length import UNITS
from ..readers.samples import NOBODY, Evidence, read_evidence
from ..readers.source import opened


class Rounded(NamedTuple):
    """A figure as it was written, and the least and most that it may have been rounded from."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, written: object, name: str) -> "Rounded":
        """
        >>> Rounded.of("35.0", "the mean")
        Rounded(value=35.0, low=34.95, high=35.05)
        """
        text = quote(written).strip("' ").replace(",", ".")
        value = as_ratio(text)
        if value is None or "/" in text or not 0 <= value <= limits.COUNT:
            raise InputError(f"{quote(written)} cannot be {name}. Use a decimal, such as 35.0.")
        half = 10.0 ** min(int(Decimal(text.replace(" ", "")).as_tuple().exponent), 20) / 2
        return cls(float(value), max(float(value) - half, 0), float(value) + half)


class Summary(NamedTuple):
    mean: Rounded
    games: int
    sd: Rounded | None

    @classmethod
    def of(cls, mean: object, games: object, sd: object) -> "Summary":
        count = whole(games, "the number of games", 1, limits.COUNT)
        spread = None if sd is None else Rounded.of(sd, "the standard deviation")
        return cls(Rounded.of(mean, "the mean"), count, spread)


@contextmanager
def gather(
    lengths: Any,
    winners: Iterable[int] | None,
    summary: tuple[object, object, object],
    unit: str | None,
    players: int | str | None,
    column: str | None,
) -> Iterator[Evidence]:
    """A file stays open inside the block, so that a log can be streamed."""
    unit = unit and choice(unit, "unit", UNITS)
    if players is not None:
        players = whole(players, "the number of players", 1, limits.PLAYERS)
    summarised = any(part is not None for part in summary)
    listed = lengths is not None or winners is not None
    if summarised == listed or (summarised and None in summary[:2]):
        raise InputError(
            "give either the results, or else both their mean and the number of games."
        )
    if summarised:
        yield Evidence("A summary was given.", unit, players, summary=summary)
    elif isinstance(lengths, str | PathLike):
        if winners is not None:
            raise InputError("a file of results brings its own winners. Leave out `winners`.")
        with opened(lengths) as source:
            yield read_evidence(source, unit, players, column)
    else:
        seats = _tally(winners, "a winning seat", NOBODY)
        evidence = Evidence("", unit, players, _tally(lengths, "a length", math.inf), seats)
        if not (evidence.lengths or evidence.winners):
            raise InputError("there are no games to verify. Give at least one.")
        yield evidence


def _tally(values: Any, name: str, unfinished: float) -> Counter[Any]:
    """From a list of values, or a mapping of value to count. None or infinity is unfinished."""
    try:
        counts = Counter(values.tolist() if hasattr(values, "tolist") else values)
    except TypeError:
        raise InputError(
            f"{quote(values)} is not a list of numbers. Give one for each game."
        ) from None
    if isinstance(values, Mapping):
        counts = Counter(
            {key: whole(count, "a count", 0, limits.COUNT) for key, count in counts.items()}
        )
    tally: Counter[Any] = Counter()
    for value, count in (+counts).items():
        finished = value not in (None, math.inf)
        tally[whole(value, name, 0, limits.COUNT) if finished else unfinished] += count
    return tally
