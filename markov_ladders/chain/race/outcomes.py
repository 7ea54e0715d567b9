"""Independent walks that take their ticks in turn, and who finishes when.

At equal times the earlier walker is ahead. So when one finishes at t, each earlier walker has had
t ticks and each later one t - 1, and every event is a product of one factor for each walker.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import permutations
from operator import add, mul
from typing import Any

from flint import ctx, fmpq

from ...basics.progress import track
from ..distribution.first_passage import FirstPassage
from ..precision.balls import Real
from ..precision.ladder import Precision
from .hadamard_product import HadamardSum
from .infinite_sum import WORK, InfiniteSum, TruncatedSum, Walker
from .piecewise import PiecewiseSum


def _rivals(walkers: Sequence[Walker], seat: int) -> Iterator[tuple[Any, Any]]:
    """For each other seat, the chances that it is ahead of, and not ahead of, one finishing now."""
    for other, walker in enumerate(walkers):
        if other < seat:
            yield walker.cdf, walker.sf
        elif other > seat:
            yield walker.cdf_before, walker.sf_before


def leads(walkers: Sequence[Walker], seat: int, last: bool = False) -> Any:
    """The chance that a seat which finishes now is the first to, or else the last."""
    factors = [ahead if last else behind for ahead, behind in _rivals(walkers, seat)]
    return reduce(mul, factors) if factors else 1


def _by_count(walkers: Sequence[Walker], seat: int) -> list[Any]:
    """The chances that 0, 1, 2... rivals are ahead of a seat which finishes now."""
    (ahead, behind), *others = _rivals(walkers, seat)
    by_count = [behind, ahead]
    for ahead, behind in others:
        stay = [chance * behind for chance in by_count]
        drop = [chance * ahead for chance in by_count]
        by_count = [stay[0], *map(add, stay[1:], drop), drop[-1]]
    return by_count


def either(chances: Sequence[Real], complements: Sequence[Real]) -> Real:
    """The chance of any of some independent events, as a sum in which nothing cancels."""
    return sum(math.prod(complements[:index], start=chance) for index, chance in enumerate(chances))


class Race:
    """A walk for each seat, from a start of a first passage.

    Walkers on different chains race as the starts of `HittingTime.together`.
    """

    def __init__(self, passage: FirstPassage, starts: Sequence[int]) -> None:
        self.passage, self.hitting, self.starts = passage, passage.hitting, list(starts)
        self.seats = range(len(starts))
        self._sums: dict[tuple[int, int, bool], InfiniteSum] = {}

    def _method(self, power: int, is_nested: bool, precision: Precision) -> InfiniteSum:
        passage, is_exact_chance = self.passage, precision.exact and not power
        steps = 0 if is_exact_chance else self.hitting.solver.max_expected_steps
        if precision.exact:
            return HadamardSum(passage.function(precision), self.starts, power, steps, is_nested)
        if passage.is_long(precision):
            return PiecewiseSum(passage.closed_form(precision), self.starts, steps, precision)
        return TruncatedSum(self.starts, *passage.followed_out(set(self.starts), precision), steps)

    @contextmanager
    def _summing(
        self,
        precision: Precision,
        products: int,
        totals: int,
        power: int = 0,
        is_nested: bool = False,
    ) -> Iterator[tuple[InfiniteSum, list[Walker]]]:
        key = precision.bits, power * precision.exact, is_nested and precision.exact
        if key not in self._sums:
            self._sums[key] = self._method(power, is_nested, precision)
        sums = self._sums[key]
        precision.afford(WORK, sums.cost(products, totals))
        with ctx.workprec(max(ctx.prec, sums.bits)):
            yield sums, [sums.walkers[start] for start in self.starts]

    def decisive(
        self, power: int, last: bool, precision: Precision, seats: range | None = None
    ) -> list[Real]:
        """For each seat, the sum of t^power times the chance that it is first, or last, at t."""
        count, seats = len(self.seats), seats or self.seats
        if count == 1:
            return [self.hitting.moment(self.starts[0], power, precision)]
        products = len(seats) * (count + 3 * power)
        with self._summing(precision, products, len(seats), power) as (sums, walkers):
            return [
                sums.total(self.starts[seat], leads(walkers, seat, last), power)
                for seat in track(seats, "Summing for each seat")
            ]

    def wins(self, precision: Precision) -> list[Real]:
        """The last fraction is what the others leave. A ball would lose digits that way."""
        if not precision.exact or len(self.seats) == 1:
            return self.decisive(0, False, precision)
        found = self.decisive(0, False, precision, self.seats[:-1])
        return [*found, 1 - self.nobody(precision) - sum(found)]

    def nobody(self, precision: Precision) -> Real:
        if self.hitting.sure[self.starts].any():
            return fmpq(0)
        return math.prod(1 - self.hitting.moment(start, 0, precision) for start in self.starts)

    def places(self, precision: Precision) -> list[Real]:
        """Seat by place, flattened. A place is one more than the number of rivals ahead.

        If all are sure to finish, each row and column sums to 1, which gives its last fraction.
        """
        count = len(self.seats)
        if count == 1:
            return self.wins(precision)
        size = count - bool(precision.exact and self.hitting.sure[self.starts].all())
        with self._summing(precision, count**3, size**2) as (sums, walkers):
            rows = [
                [sums.total(self.starts[seat], ahead) for ahead in _by_count(walkers, seat)[:size]]
                for seat in track(range(size), "Summing the places")
            ]
        if size < count:
            rows = [[*row, 1 - sum(row)] for row in rows]
            rows.append([1 - sum(column) for column in zip(*rows, strict=True)])
        return [chance for row in rows for chance in row]

    def orders(self, precision: Precision) -> list[Real]:
        """The chance of each finishing order, in the order of `itertools.permutations`.

        An order matters only through each finisher's start, and whether that finisher sits before
        the one it follows. Sorted so, neighbouring orders share most of their work.
        """
        if len(self.seats) == 1:
            return self.wins(precision)
        patterns = [
            tuple((self.starts[seat], seat < order[max(k - 1, 0)]) for k, seat in enumerate(order))
            for order in permutations(self.seats)
        ]
        distinct = sorted(set(patterns))
        totals, stack = {}, list[Any]()  # The stack has the chance that the k-th finishes now.
        previous: tuple[tuple[int, bool], ...] = ()
        count, is_nested = len(distinct), len(self.seats) > 3
        with self._summing(precision, 5 * count, count, is_nested=is_nested) as (sums, _):
            for pattern in track(distinct, "Summing the finishing orders"):
                del stack[next((k for k, step in enumerate(previous) if step != pattern[k]), 0) :]
                for start, strictly in pattern[len(stack) : -1]:
                    pmf = sums.walkers[start].pmf
                    stack.append(pmf * sums.so_far(stack[-1], strictly) if stack else pmf)
                start, strictly = pattern[-1]
                totals[pattern] = sums.total(start, sums.so_far(stack[-1], strictly))
                previous = pattern
        return [totals[pattern] for pattern in patterns]
