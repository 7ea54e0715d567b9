"""Independent walks that take their ticks in turn, and who finishes when.

At equal times the earlier seat is ahead. So when a seat finishes at t, each earlier seat has had
t ticks and each later one t - 1, and every event is a product of one factor for each seat.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import reduce
from itertools import permutations
from operator import add, mul
from typing import Any

from flint import ctx, fmpq

from ...basics.progress import track
from ..distribution.first_passage import FirstPassage
from ..precision.ladder import Precision, Real
from .infinite_sum import WORK, InfiniteSum, Walker


def _rivals(walkers: Sequence[Walker], seat: int) -> Iterator[tuple[Any, Any]]:
    """For each other seat, the chances that it is ahead of, and not ahead of, one finishing now."""
    for other, walker in enumerate(walkers):
        if other < seat:
            yield walker.done, walker.going
        elif other > seat:
            yield walker.done_before, walker.going_before


def decides(walkers: Sequence[Walker], seat: int, last: bool = False) -> Any:
    """The chance that the seat finishes now, and is the first to, or else the last."""
    factors = [ahead if last else behind for ahead, behind in _rivals(walkers, seat)]
    return reduce(mul, factors, walkers[seat].now)


def either(chances: Sequence[Real], complements: Sequence[Real]) -> Real:
    """The chance of any of some independent events, as a sum in which nothing cancels."""
    return sum(math.prod(complements[:index], start=it) for index, it in enumerate(chances))


def _precision(horizon: InfiniteSum) -> AbstractContextManager[Any]:
    return ctx.workprec(max(ctx.prec, horizon.bits))


class Race:
    """One walk for each seat, from any of the starts of a timeline's course."""

    def __init__(self, passage: FirstPassage, starts: Sequence[int]) -> None:
        self.passage, self.hitting, self.starts = passage, passage.hitting, list(starts)
        self.seats = range(len(starts))

    def _horizon(self, precision: Precision, products: int) -> tuple[InfiniteSum, list[Walker]]:
        horizon = self.passage.horizon(tuple(self.starts), precision)
        precision.afford(WORK, products * horizon.product_seconds)
        return horizon, [horizon.walkers[start] for start in self.starts]

    def decisive(self, power: int, last: bool, precision: Precision) -> list[Real]:
        """For each seat, the sum of t^power times the chance that it is first, or last, at t."""
        horizon, walkers = self._horizon(precision, len(self.seats) * (len(self.seats) + 3 * power))
        with _precision(horizon):
            return [horizon.total(decides(walkers, seat, last), power) for seat in self.seats]

    def wins(self, precision: Precision) -> list[Real]:
        return self.decisive(0, False, precision)

    def nobody(self, precision: Precision) -> Real:
        if self.hitting.sure[self.starts].any():
            return fmpq(0)
        return math.prod(1 - self.hitting.moment(start, 0, precision) for start in self.starts)

    def places(self, precision: Precision) -> list[Real]:
        """Seat by place, flattened. A place is one more than the number of rivals ahead."""
        horizon, walkers = self._horizon(precision, len(self.seats) ** 3)
        found = []
        with _precision(horizon):
            for seat in self.seats:
                by_count = [walkers[seat].now]
                for ahead, behind in _rivals(walkers, seat):
                    stay = [chance * behind for chance in by_count]
                    drop = [chance * ahead for chance in by_count]
                    by_count = [stay[0], *map(add, stay[1:], drop), drop[-1]]
                found += [horizon.total(chance) for chance in by_count]
        return found

    def orders(self, precision: Precision) -> list[Real]:
        """The chance of each finishing order, in the order of `itertools.permutations`.

        An order matters only through each finisher's start, and whether that finisher sits before
        the one it follows. Sorted so, neighbouring orders share most of their work.
        """
        starts = self.starts
        patterns = [
            tuple((starts[seat], seat < order[max(k - 1, 0)]) for k, seat in enumerate(order))
            for order in permutations(self.seats)
        ]
        distinct = sorted(set(patterns))
        horizon, _ = self._horizon(precision, 7 * len(distinct))
        totals, stack = {}, list[Any]()
        previous: tuple[tuple[int, bool], ...] = ()
        with _precision(horizon):
            for pattern in track(distinct, "Summing the finishing orders"):
                shared = next((k for k, it in enumerate(previous) if it != pattern[k]), 0)
                del stack[shared:]
                for start, strictly in pattern[shared:]:
                    now = horizon.walkers[start].now
                    stack.append(now * horizon.so_far(stack[-1], strictly) if stack else now)
                totals[pattern], previous = horizon.total(stack[-1]), pattern
        return [totals[pattern] for pattern in patterns]
