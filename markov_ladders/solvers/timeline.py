"""The choice of method for questions about time, from the chain's size and the game's length."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flint import arb

from . import closed_form, generating
from .closed_form import ClosedForm
from .course import Course
from .extrapolation import ExactHorizon
from .generating import Generating
from .horizons import Horizon, Truncated
from .pairs import PairHorizon
from .piecewise import PiecewiseHorizon
from .precision import MACHINE_BITS, Level, Real, run, size
from .stepping import NEGLIGIBLE, FloatSteps, FloatTick, Moment, ScalarSteps, Steps

NEGLIGIBLE_BITS = 700


class Timeline:
    """The walks over one course, from each of its starts."""

    def __init__(self, course: Course) -> None:
        self.course, self.chain = course, course.chain
        self._work = f"following {len(self.chain):,} states turn by turn"
        self._function_seconds = generating.seconds(self.chain)
        self._records: dict[tuple[int, int], Steps] = {}
        self._tick: FloatTick | None = None
        self._forms: dict[int, ClosedForm] = {}
        self._horizons: dict[tuple[tuple[int, ...], Level], Horizon] = {}

    def moment(self, start: int, time: int, level: Level) -> Moment:
        """The walk from `start` at one time."""
        stepping = self._stepping_seconds(time, level)
        if level.exact and self._function_seconds < max(stepping, 0.1):
            return self.function(level).moment(start, time, level)
        late = time > len(self.chain) and not level.exact
        if late and (self.is_long(level) or self._form_seconds(level) < stepping):
            return self.form(level).moment(start, time)
        if level.machine and stepping > 1:  # The game may be all over long before.
            stepping = min(stepping, self._stepping_seconds(self._span(NEGLIGIBLE_BITS), level))
        level.afford(self._work, stepping)
        record = self._record(start, level)
        if record.time < time:
            self._follow(record, time, NEGLIGIBLE if level.machine else 0, level)
        return record.moment(time)

    def horizon(self, starts: tuple[int, ...], level: Level) -> Horizon:
        """Sums over all time, for one walk from each of these starts."""
        if (starts, level) not in self._horizons:
            self._horizons[starts, level] = self._horizon(starts, level)
        return self._horizons[starts, level]

    def _horizon(self, starts: Sequence[int], level: Level) -> Horizon:
        if level.exact:
            kind = PairHorizon if len(starts) == 2 else ExactHorizon
            return kind(self.function(level), starts, level)
        steps = self.course.solver.steps
        if self.is_long(level):
            return PiecewiseHorizon(self.form(level), starts, steps, level)
        self.afford_following(level, level.bits)
        seats = [(start, self._record(start, level)) for start in starts]
        floor = 2.0**-level.bits if level.machine else arb((1, -level.bits))
        last = 0
        for _, record in seats:
            self._follow(record, None, floor, level)
            last = max(last, next(t for t, alive in enumerate(record.alive) if alive <= floor))
        for _, record in seats:
            record.reach(last)
        return Truncated(seats, last, steps)

    def afford_following(self, level: Level, bits: int) -> None:
        """Refuse at once if the walks are too long to follow until 2^-bits of them is left."""
        if not self.is_long(level):
            walks, steps = len(set(self.course.starts)), size(self.course.solver.steps)
            level.afford(self._work, walks * self._stepping_seconds(steps / 2, level))
            level.afford(self._work, walks * self._stepping_seconds(self._span(bits), level))

    def is_long(self, level: Level) -> bool:
        """Whether the closed form is a shorter way to the end of the game than stepping."""
        if self._function_seconds > 600:
            return False
        return self._form_seconds(level) + 2 < self._stepping_seconds(self._span(level.bits), level)

    def _follow(self, record: Steps, time: int | None, floor: Real, level: Level) -> None:
        """Step until a time, if one is given, or until no more than `floor` is alive."""

        def stop() -> bool:
            if record.time % 1024 == 0:
                level.afford(self._work, self._stepping_seconds(record.time, level))
            return record.time == time or bool(record.alive[-1] <= floor)

        record.advance(stop, self._span(level.bits) if time is None else size(time))

    def _span(self, bits: int) -> float:
        """An estimate of the time by which all but 2^-bits of the walks have ended."""
        return size(self.course.solver.steps) + 0.7 * bits * self._spread

    @cached_property
    def _spread(self) -> float:
        """The standard deviation of the time, or on a small chain a cheap stand-in for it."""
        course, steps = self.course, size(self.course.solver.steps)
        start = min(course.starts)
        if len(self.chain) < 1000 or not course.sure[start]:
            return steps

        def spread(level: Level) -> float:
            variance = course.moment(start, 2, level) - course.moment(start, 1, level) ** 2
            return min(float(variance.upper().sqrt()), steps)

        return run(spread, Level(MACHINE_BITS))

    def _record(self, start: int, level: Level) -> Steps:
        """The steps taken so far from a start."""
        record = self._records.get((start, level.bits))
        if record is None or record.mid_tick:
            if level.machine:
                self._tick = self._tick or FloatTick(self.chain, level)
                record = FloatSteps(self.chain, start, self._tick)
            else:
                record = ScalarSteps(self.chain, start, level)
            self._records[start, level.bits] = record
        return record

    def _stepping_seconds(self, time: float, level: Level) -> float:
        if level.machine:
            return FloatSteps.seconds(self.chain, size(int(time)))
        return ScalarSteps.seconds(self.chain, size(int(time)), level)

    @cached_property
    def _function(self) -> Generating:
        return generating.generating_function(self.chain, sorted(set(self.course.starts)))

    def function(self, level: Level) -> Generating:
        work = f"the generating function of {len(self.chain):,} states"
        level.afford(work, self._function_seconds)
        return self._function

    def _form_bits(self, level: Level) -> int:
        """Powers and sums of a root near 1 use up bits, as do residues that cancel."""
        bits = level.bits + 4 * self.course.solver.steps.bit_length() + 2 * self._roots + 256
        return 256 * -(-bits // 256)

    def _form_seconds(self, level: Level) -> float:
        return self._function_seconds + closed_form.seconds(self._roots, self._form_bits(level))

    @cached_property
    def _roots(self) -> int:
        """At most how many there are: one for each state that a tick can lead to."""
        return int(np.count_nonzero(np.bincount(self.chain.next[self.chain.ticks])))

    def form(self, level: Level) -> ClosedForm:
        """Roots that nearly coincide have large residues, which cancel and use up more bits."""
        bits = self._form_bits(level)
        spare = level.bits + 3 * self.course.solver.steps.bit_length() + 192
        while True:
            seconds = self._function_seconds + closed_form.seconds(self._roots, bits)
            level.afford(f"the closed form for {len(self.chain):,} states", seconds)
            if bits not in self._forms:
                self._forms[bits] = ClosedForm(self._function, bits)
            if self._forms[bits].error < arb((1, -spare)):
                return self._forms[bits]
            bits *= 2
