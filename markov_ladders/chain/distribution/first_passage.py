"""The choice of method for questions about time, from the chain's size and the game's length."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flint import arb

from ..hitting_time import HittingTime
from ..precision.ladder import MACHINE_BITS, Precision, Real, run, size
from ..race.extrapolation import ExactHorizon
from ..race.hadamard_product import PairHorizon
from ..race.infinite_sum import InfiniteSum, TruncatedSum
from ..race.piecewise import PiecewiseSum
from . import generating
from .generating import GeneratingFunction
from .long_games import closed_form
from .long_games.closed_form import ClosedForm
from .stepping import NEGLIGIBLE, FloatSteps, FloatTick, ScalarSteps, Snapshot, Steps

NEGLIGIBLE_BITS = 700


class FirstPassage:
    """The walks over one course, from each of its starts."""

    def __init__(self, hitting: HittingTime) -> None:
        self.hitting, self.chain = hitting, hitting.chain
        self._work = f"following {len(self.chain):,} states turn by turn"
        self._function_seconds = generating.seconds(self.chain)
        self._records: dict[tuple[int, int], Steps] = {}
        self._tick: FloatTick | None = None
        self._forms: dict[int, ClosedForm] = {}
        self._horizons: dict[tuple[tuple[int, ...], Precision], InfiniteSum] = {}

    def moment(self, start: int, time: int, precision: Precision) -> Snapshot:
        """The walk from `start` at one time."""
        stepping = self._stepping_seconds(time, precision)
        if precision.exact and self._function_seconds < max(stepping, 0.1):
            return self.function(precision).moment(start, time, precision)
        late = time > len(self.chain) and not precision.exact
        if late and (self.is_long(precision) or self._form_seconds(precision) < stepping):
            return self.form(precision).moment(start, time)
        if precision.machine and stepping > 1:  # The game may be all over long before.
            stepping = min(stepping, self._stepping_seconds(self._span(NEGLIGIBLE_BITS), precision))
        precision.afford(self._work, stepping)
        record = self._record(start, precision)
        if record.time < time:
            self._follow(record, time, NEGLIGIBLE if precision.machine else 0, precision)
        return record.moment(time)

    def horizon(self, starts: tuple[int, ...], precision: Precision) -> InfiniteSum:
        """Sums over all time, for one walk from each of these starts."""
        if (starts, precision) not in self._horizons:
            self._horizons[starts, precision] = self._horizon(starts, precision)
        return self._horizons[starts, precision]

    def _horizon(self, starts: Sequence[int], precision: Precision) -> InfiniteSum:
        if precision.exact:
            kind = PairHorizon if len(starts) == 2 else ExactHorizon
            return kind(self.function(precision), starts, precision)
        steps = self.hitting.solver.steps
        if self.is_long(precision):
            return PiecewiseSum(self.form(precision), starts, steps, precision)
        self.afford_following(precision, precision.bits)
        seats = [(start, self._record(start, precision)) for start in starts]
        floor = 2.0**-precision.bits if precision.machine else arb((1, -precision.bits))
        last = 0
        for _, record in seats:
            self._follow(record, None, floor, precision)
            last = max(last, next(t for t, alive in enumerate(record.alive) if alive <= floor))
        for _, record in seats:
            record.reach(last)
        return TruncatedSum(seats, last, steps)

    def afford_following(self, precision: Precision, bits: int) -> None:
        """Refuse at once if the walks are too long to follow until 2^-bits of them is left."""
        if not self.is_long(precision):
            walks, steps = len(set(self.hitting.starts)), size(self.hitting.solver.steps)
            precision.afford(self._work, walks * self._stepping_seconds(steps / 2, precision))
            precision.afford(
                self._work, walks * self._stepping_seconds(self._span(bits), precision)
            )

    def is_long(self, precision: Precision) -> bool:
        """Whether the closed form is a shorter way to the end of the game than stepping."""
        if self._function_seconds > 600:
            return False
        return self._form_seconds(precision) + 2 < self._stepping_seconds(
            self._span(precision.bits), precision
        )

    def _follow(self, record: Steps, time: int | None, floor: Real, precision: Precision) -> None:
        """Step until a time, if one is given, or until no more than `floor` is alive."""

        def stop() -> bool:
            if record.time % 1024 == 0:
                precision.afford(self._work, self._stepping_seconds(record.time, precision))
            return record.time == time or bool(record.alive[-1] <= floor)

        record.advance(stop, self._span(precision.bits) if time is None else size(time))

    def _span(self, bits: int) -> float:
        """An estimate of the time by which all but 2^-bits of the walks have ended."""
        return size(self.hitting.solver.steps) + 0.7 * bits * self._spread

    @cached_property
    def _spread(self) -> float:
        """The standard deviation of the time, or on a small chain a cheap stand-in for it."""
        hitting, steps = self.hitting, size(self.hitting.solver.steps)
        start = min(hitting.starts)
        if len(self.chain) < 1000 or not hitting.sure[start]:
            return steps

        def spread(precision: Precision) -> float:
            variance = (
                hitting.moment(start, 2, precision) - hitting.moment(start, 1, precision) ** 2
            )
            return min(float(variance.upper().sqrt()), steps)

        return run(spread, Precision(MACHINE_BITS))

    def _record(self, start: int, precision: Precision) -> Steps:
        """The steps taken so far from a start."""
        record = self._records.get((start, precision.bits))
        if record is None or record.mid_tick:
            if precision.machine:
                self._tick = self._tick or FloatTick(self.chain, precision)
                record = FloatSteps(self.chain, start, self._tick)
            else:
                record = ScalarSteps(self.chain, start, precision)
            self._records[start, precision.bits] = record
        return record

    def _stepping_seconds(self, time: float, precision: Precision) -> float:
        if precision.machine:
            return FloatSteps.seconds(self.chain, size(int(time)))
        return ScalarSteps.seconds(self.chain, size(int(time)), precision)

    @cached_property
    def _function(self) -> GeneratingFunction:
        return generating.generating_function(self.chain, sorted(set(self.hitting.starts)))

    def function(self, precision: Precision) -> GeneratingFunction:
        work = f"the generating function of {len(self.chain):,} states"
        precision.afford(work, self._function_seconds)
        return self._function

    def _form_bits(self, precision: Precision) -> int:
        """Powers and sums of a root near 1 use up bits, as do residues that cancel."""
        bits = precision.bits + 4 * self.hitting.solver.steps.bit_length() + 2 * self._roots + 256
        return 256 * -(-bits // 256)

    def _form_seconds(self, precision: Precision) -> float:
        return self._function_seconds + closed_form.seconds(self._roots, self._form_bits(precision))

    @cached_property
    def _roots(self) -> int:
        """At most how many there are: one for each state that a tick can lead to."""
        return int(np.count_nonzero(np.bincount(self.chain.next[self.chain.ticks])))

    def form(self, precision: Precision) -> ClosedForm:
        """Roots that nearly coincide have large residues, which cancel and use up more bits."""
        bits = self._form_bits(precision)
        spare = precision.bits + 3 * self.hitting.solver.steps.bit_length() + 192
        while True:
            seconds = self._function_seconds + closed_form.seconds(self._roots, bits)
            precision.afford(f"the closed form for {len(self.chain):,} states", seconds)
            if bits not in self._forms:
                self._forms[bits] = ClosedForm(self._function, bits)
            if self._forms[bits].error < arb((1, -spare)):
                return self._forms[bits]
            bits *= 2
