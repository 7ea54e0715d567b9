"""Probability carried forward one tick at a time.

Nothing is ever subtracted. So in floats each value at time t is within a relative t * drift of
the truth, where the drift bounds the roundings of one tick: see `FloatTick`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat

from ...basics.progress import task
from ..linear.gth import Sparse
from ..precision import costs
from ..precision.balls import Real, give_or_take
from ..precision.ladder import Precision
from ..ticks import LEAK_BITS, UNIT, FloatTick, ScalarTick
from ..weighted import Array, WeightedChain

NEGLIGIBLE = 1e-200  # smaller chances are dropped, as subnormal floats are slow; the leak covers it


class Snapshot(NamedTuple):
    """A walk at a time t: the chances that it reaches its goal at t, by t, and not by t.

    `pending` is at least the chance that it reaches the goal later.
    """

    pmf: Real
    cdf: Real
    sf: Real
    pending: Real


class Trajectory(ABC):
    """The record of a walk from one start. The chain's first absorbing state is the goal."""

    dtype: Any = object

    def __init__(self, chain: WeightedChain, zero: Any) -> None:
        self.chain = chain
        self.pmf, self.cdf, self.lost, self.pending = [zero], [zero], [zero], [zero + 1]
        self.is_mid_tick = False  # If Ctrl-C leaves this true, the record is spoilt.

    @abstractmethod
    def _advance(self) -> tuple[Any, Any, Any]:
        """One tick: the mass that reached the goal, the mass absorbed elsewhere, and the rest."""

    @abstractmethod
    def position(self) -> list[Real]:
        """The chance of each state, at the latest time."""

    def enclose(self, value: Any, time: int) -> Real:
        """A ball around a value of the record."""
        return value

    @property
    def time(self) -> int:
        return len(self.pmf) - 1

    def advance(self, stop: Callable[[], bool], expected: float) -> None:
        """Go on until `stop` says so, which should be at about the expected time."""
        with task("Following the chain step by step") as report:
            while not stop():
                self.is_mid_tick = True
                arrived, lost, pending = self._advance()
                self.pmf.append(arrived)
                self.cdf.append(self.cdf[-1] + arrived)
                self.lost.append(self.lost[-1] + lost)
                self.pending.append(pending)
                self.is_mid_tick = False
                if self.time % 16 == 0:
                    report(min(self.time / expected, 1))

    def reach(self, time: int) -> None:
        if self.time < time:
            self.advance(lambda: self.time >= time, time)

    def snapshot(self, time: int) -> Snapshot:
        """Past the end of the record, whatever was pending may have gone either way."""
        last = min(time, self.time)
        records = self.pmf, self.cdf, self.lost, self.pending
        pmf, cdf, lost, pending = (self.enclose(record[last], last) for record in records)
        if last == time or pending == 0:
            return Snapshot(pmf if last == time else pending, cdf, lost + pending, pending)
        doubt = give_or_take(0, pending)
        return Snapshot(doubt, cdf + doubt, lost + doubt, doubt)


class ScalarTrajectory(Trajectory):
    """In fractions or in balls, where a chance of zero stays exactly zero."""

    def __init__(self, chain: WeightedChain, start: int, precision: Precision) -> None:
        self._zero = precision.scalar(0)
        super().__init__(chain, self._zero)
        self._tick = ScalarTick(chain, precision.scalar)
        self._here: Sparse = {start: precision.scalar(1)}
        self._absorbed = [self._zero] * chain.absorbing

    def _advance(self) -> tuple[Any, Any, Any]:
        self._here = self._tick.after(self._here)
        ends = range(len(self.chain), self.chain.size)
        absorbed = [self._here.pop(end, self._zero) for end in ends]
        self._absorbed = [old + new for old, new in zip(self._absorbed, absorbed, strict=True)]
        return absorbed[0], sum(absorbed[1:], self._zero), sum(self._here.values(), self._zero)

    def position(self) -> list[Real]:
        here = [self._here.get(state, self._zero) for state in range(len(self.chain))]
        return here + self._absorbed


class FloatTrajectory(Trajectory):
    """In doubles, which are the same on every machine."""

    dtype = np.float64

    def __init__(self, chain: WeightedChain, start: int, tick: FloatTick) -> None:
        super().__init__(chain, 0.0)
        self.tick = tick
        self.here: Array = np.eye(1, len(chain), start)[0]
        self.absorbed: Array = np.zeros(chain.absorbing)

    def _advance(self) -> tuple[Any, Any, Any]:
        chances = self.tick.after(self.here)
        self.here, absorbed = chances[: len(self.chain)], chances[len(self.chain) :]
        self.absorbed += absorbed
        if self.time % 8 == 0:
            self.here[self.here < NEGLIGIBLE] = 0
        return float(absorbed[0]), float(absorbed[1:].sum()), float(self.here.sum())

    def relative_error(self, time: Any) -> Any:
        """Of any value up to this time: the drift, and a sum over the states or the times."""
        return time * self.tick.drift + (self.chain.size + time + 1) * UNIT

    @staticmethod
    def leak(time: int) -> float:
        """All the mass that may have been dropped by this time, in long runs or as negligible."""
        return time * 2.0 ** (1 - LEAK_BITS)

    def enclose(self, value: Any, time: int) -> Real:
        return arb(value, value * self.relative_error(time) + self.leak(time))

    def position(self) -> list[Real]:
        return [self.enclose(value, self.time) for value in [*self.here, *self.absorbed]]


def stepping_seconds(chain: WeightedChain, time: float, precision: Precision) -> float:
    edges, has_runs, time = len(chain.target), not chain.ticks.all(), costs.as_size(time)
    if precision.machine:
        return costs.float_steps(edges, has_runs, time)
    run = 1 + has_runs * len(chain) ** 2 / edges
    growth = math.log2(chain.largest_total + 1) * run if precision.exact else 0
    return costs.scalar_steps(edges, time, precision.bits, growth)


def position(chain: WeightedChain, start: int, time: int, precision: Precision) -> list[Real]:
    """The chance of each state after so many ticks."""
    if not chain.absorbing:  # A trajectory needs a goal, even one that is never reached.
        return position(replace(chain, absorbing=1), start, time, precision)[:-1]
    work = f"following {costs.as_size(time):.6g} steps"
    stepping = stepping_seconds(chain, time, precision)
    squaring = costs.ball_power(chain.size, time, precision.bits)
    if squaring < stepping and not precision.exact:
        precision.afford(work, squaring)
        return _by_squaring(chain, start, time, precision)
    precision.afford(work, stepping)
    if precision.machine:
        trajectory: Trajectory = FloatTrajectory(chain, start, FloatTick(chain, precision))
    else:
        trajectory = ScalarTrajectory(chain, start, precision)
    trajectory.reach(time)
    return trajectory.position()


def _by_squaring(chain: WeightedChain, start: int, time: int, precision: Precision) -> list[Real]:
    states, tick = range(chain.size), ScalarTick(chain, precision.scalar)
    rows = [tick.after({state: arb(1)}) if state < len(chain) else {state: 1} for state in states]
    power = arb_mat([[row.get(target, 0) for target in states] for row in rows])
    here = arb_mat([[int(state == start) for state in states]])
    for bit in reversed(f"{time:b}"):
        here, power = (here * power if bit == "1" else here), power * power
    return list(here.entries())
