"""A distribution of lengths, listed: as a table of chances, or as a histogram."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ..basics import limits
from ..basics.errors import LimitError
from ..basics.numbers import Number, bounds
from ..basics.progress import track
from ..chain.precision.ladder import AccuracyRequest, Precision, Real, evaluate
from .length import Length

EVENLY_SPACED_ROWS = 2000
AT_A_GLANCE = AccuracyRequest(exact=False, budget=limits.PATIENT_SECONDS)


class Bin(NamedTuple):
    low: int
    high: int
    chance: Number


class Chances(NamedTuple):
    n: int
    exactly: Number
    within: Number


def nearly_all(distribution: Length, share: str) -> int:
    """The time by which this share of the games that finish have done so, or 1 if none does."""
    if distribution.shortest() == math.inf:
        return 1
    finish, _ = bounds(distribution._within(AT_A_GLANCE).finish())
    time = distribution.ppf(Fraction(finish) * Fraction(share) if finish > 0 else "1e-300")
    return 1 if time == math.inf else int(time)


def tabulate(distribution: Length, last: int | None) -> list[Chances]:
    """A row for every length up to `last`. If the game is very long, rows are evenly spaced."""
    if last is not None and last > limits.TABLE_ROWS:
        raise LimitError(
            f"a table up to --by is past the limit of {limits.TABLE_ROWS:,} rows. Lower --by."
        )
    end = nearly_all(distribution, "0.999") if last is None else last
    stride = _round_stride(end, EVENLY_SPACED_ROWS) if last is None else 1
    times = range(stride, end + stride, stride)

    def compute(precision: Precision) -> list[Real]:
        """The latest time goes first, so that work past a limit is refused at once."""
        each = precision.shared(2 * len(times)) if precision.exact else precision
        latest_first = track(times[::-1], "Tabulating")
        return [
            chance(n, each)
            for n in latest_first
            for chance in (distribution._distribution.pmf, distribution._distribution.cdf)
        ]

    values = evaluate(compute, distribution._request)
    return list(map(Chances, times[::-1], values[::2], values[1::2]))[::-1]


def _round_stride(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20... that covers the span in at most so many strides.

    >>> _round_stride(128, most=16)
    10
    """
    power: int = 10 ** (len(str(max(span // most, 1))) - 1)
    return next(step * power for step in (1, 2, 5, 10, 20) if step * power * most >= span)


def histogram(distribution: Length, most: int, share: str = "0.99") -> list[Bin]:
    """Bins of a round width, over all but the unlikeliest lengths."""
    if distribution.shortest() == math.inf:
        return []
    end, first = nearly_all(distribution, share), nearly_all(distribution, "0.0001")
    first = first if first > 100 else int(distribution.shortest())
    stride = _round_stride(end - first + 1, most)
    edges = range((first - 1) // stride * stride, end + stride, stride)

    def compute(precision: Precision) -> list[Real]:
        if stride == 1:
            return [distribution._distribution.pmf(edge, precision) for edge in edges[1:]]
        return [
            high - low
            for low, high in pairwise(
                distribution._distribution.cdf(edge, precision) for edge in edges
            )
        ]

    budget = min(distribution._request.budget, limits.PATIENT_SECONDS)
    chances = evaluate(compute, replace(distribution._request, budget=budget))
    return [Bin(low + 1, low + stride, it) for low, it in zip(edges[:-1], chances, strict=True)]
