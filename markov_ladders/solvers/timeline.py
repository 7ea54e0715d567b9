"""The choice of method for questions about time, from the chain's size and the game's length."""

import math
from collections.abc import Sequence
from functools import cached_property

from flint import arb

from . import closed_form, generating
from .closed_form import ClosedForm
from .course import Course
from .extrapolation import ExactHorizon, SlowHorizon
from .generating import Generating
from .horizons import Horizon, Truncated
from .pairs import PairHorizon
from .precision import MACHINE_BITS, Level, run, size
from .stepping import NEGLIGIBLE, FloatSteps, FloatTick, Moment, ScalarSteps, Steps


class Timeline:
    """The walks over one course, from each of its starts."""

    def __init__(self, course: Course) -> None:
        self.course, self.chain = course, course.chain
        self._work = f"following {len(self.chain):,} states turn by turn"
        self._records: dict[tuple[int, int], Steps] = {}
        self._tick: FloatTick | None = None
        self._forms: dict[int, ClosedForm] = {}
        self._horizons: dict[Level, Horizon] = {}
        self._spans: dict[int, bool] = {}

    def moment(self, start: int, time: int, level: Level) -> Moment:
        """The walk from `start` at one time."""
        stepping = self._stepping_seconds(time, level)
        if level.exact and self._function_seconds < max(stepping, 0.1):
            return self.function(level).moment(start, time, level)
        late = time > len(self.chain) and not level.exact
        if late and (self.is_long(level) or self._form_seconds(level) < stepping):
            return self.form(level).moment(start, time)
        record = self.record(start, level)
        if level.machine and stepping > 1:  # The game may be all over long before.
            stepping = min(stepping, self._stepping_seconds(self._span(700), level))
        level.afford(self._work, stepping)
        floor = NEGLIGIBLE if level.machine else 0
        if record.time < time:
            self._follow(record, time, floor, level)
        return record.moment(time)

    def horizon(self, level: Level) -> Horizon:
        """Sums over all time, for one walk from each start."""
        if level not in self._horizons:
            self._horizons[level] = self._horizon(self.course.starts, level)
        return self._horizons[level]

    def _horizon(self, starts: Sequence[int], level: Level) -> Horizon:
        if level.exact:
            kind = PairHorizon if len(starts) == 2 else ExactHorizon
            return kind(self.function(level), starts, level)
        steps = self.course.solver.steps
        if self.is_long(level):
            precise = Level(level.bits + 2 * MACHINE_BITS)
            seats = [(start, self.record(start, precise)) for start in starts]
            return run(lambda _: SlowHorizon(self.form(level), seats, steps, level), precise)
        self.afford_following(level, level.bits, len(set(starts)))
        seats = [(start, self.record(start, level)) for start in starts]
        last = 0
        for _, record in seats:
            last = max(last, self._follow(record, math.inf, arb((1, -level.bits)), level))
        for _, record in seats:
            record.reach(last)
        return Truncated(seats, last, steps)

    def afford_following(self, level: Level, bits: int, walks: int = 1) -> None:
        """Refuse at once if the walks are too long to follow until 2^-bits of them is left."""
        if not self.is_long(level):
            level.afford(
                self._work, walks * self._stepping_seconds(self.course.solver.steps / 2, level)
            )
            level.afford(self._work, walks * self._stepping_seconds(self._span(bits), level))

    def is_long(self, level: Level) -> bool:
        """Whether the closed form is a shorter way to the end of the game than stepping."""
        if level.bits not in self._spans:
            small = self._function_seconds < 600
            self._spans[level.bits] = small and self._form_seconds(
                level
            ) + 1 < self._stepping_seconds(self._span(level.bits), level)
        return self._spans[level.bits]

    def _follow(self, record: Steps, time: float, floor: float | arb, level: Level) -> int:
        """Step up to a time, or until no more than `floor` is alive. Returns the first such time."""
        least = float(floor) if level.machine else floor

        def stop() -> bool:
            if record.time % 1024 == 0:
                level.afford(self._work, self._stepping_seconds(record.time, level))
            return record.time >= time or record.alive[-1] <= least

        record.advance(stop, size(int(time)) if time < math.inf else self._span(level.bits))
        return (
            next((t for t, alive in enumerate(record.alive) if alive <= least), record.time)
            if time == math.inf
            else record.time
        )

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

    def record(self, start: int, level: Level) -> Steps:
        """The steps taken so far from a start."""
        if (start, level.bits) not in self._records:
            if level.machine:
                self._tick = self._tick or FloatTick(self.chain, level)
                record: Steps = FloatSteps(self.chain, start, self._tick)
            else:
                level.afford(self._work, self._stepping_seconds(1, level))
                record = run(lambda _: ScalarSteps(self.chain, start, level), level)
            self._records[start, level.bits] = record
        return self._records[start, level.bits]

    def _stepping_seconds(self, time: float, level: Level) -> float:
        if level.machine:
            return FloatSteps.seconds(self.chain, size(int(time)))
        return ScalarSteps.seconds(self.chain, size(int(time)), level)

    @cached_property
    def _function_seconds(self) -> float:
        return generating.seconds(self.chain)

    @cached_property
    def _function(self) -> Generating:
        return generating.generating_function(self.chain, sorted(set(self.course.starts)))

    def function(self, level: Level) -> Generating:
        level.afford(
            f"the generating function of {len(self.chain):,} states", self._function_seconds
        )
        return self._function

    def _form_bits(self, level: Level) -> int:
        """Powers and sums of a root near 1 use up bits, as does evaluating a polynomial there."""
        bits = level.bits + 6 * self.course.solver.steps.bit_length() + 2 * len(self.chain) + 256
        return 512 * -(-bits // 512)

    def _form_seconds(self, level: Level) -> float:
        return self._function_seconds + closed_form.seconds(self._entered, level.bits)

    @cached_property
    def _entered(self) -> int:
        """How many states a tick can lead to, which bounds the number of roots."""
        if len(self.chain) > 10_000:
            return len(self.chain)
        return len(set(self.chain.next[self.chain.ticks].tolist()))

    def form(self, level: Level) -> ClosedForm:
        level.afford(f"the closed form for {len(self.chain):,} states", self._form_seconds(level))
        bits = self._form_bits(level)
        if bits not in self._forms:
            self._forms[bits] = ClosedForm(self._function, bits)
        return self._forms[bits]
