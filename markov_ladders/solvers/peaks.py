"""Where a smooth function of whole times is greatest, by branch and bound."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from typing import Any, TypeAlias

from flint import arb

from ..basics.errors import LimitError

MOST_BRANCHES = 20_000

Expansion: TypeAlias = Callable[[arb, int, int], Any]


def highest(
    value: Callable[[int], arb], expand: Expansion, ranges: Sequence[tuple[int, int]]
) -> list[int]:
    """Every time in the ranges at which the value may be greatest.

    `expand(around, low, high)` is a Taylor series that holds at the times from low to high.
    """
    waiting: list[tuple[arb, int, int]] = []
    points: dict[int, arb] = {}

    def add(low: int, high: int) -> None:
        if low == high:
            points[low] = value(low)
        else:
            heappush(waiting, (-_ceiling(expand, low, high), low, high))

    for low, high in ranges:
        add(low, high)
    for _ in range(MOST_BRANCHES):
        floor = max((chance.lower() for chance in points.values()), default=arb(0))
        points = {time: chance for time, chance in points.items() if not chance < floor}
        if not waiting or -waiting[0][0] < floor:
            return list(points)
        _, low, high = heappop(waiting)
        add(low, (low + high) // 2)
        add((low + high) // 2 + 1, high)
    raise LimitError("the chances rise and fall too often for the likeliest length to be proven.")


def _ceiling(expand: Expansion, low: int, high: int) -> arb:
    """Taylor's theorem about the middle, with the curvature bounded over the whole range."""
    middle, reach = arb(low + high) / 2, arb(high - low) / 2
    centre = expand(middle, low, high)
    curvature = expand(arb(middle, reach), low, high)[2].upper().max(0)
    ceiling: arb = (centre[0] + abs(centre[1]) * reach + curvature * reach * reach).upper()
    return ceiling if ceiling.is_finite() else arb(2)
