"""Probability carried forward one tick at a time.

Nothing is ever subtracted. So in floats each value at time t is within a relative t * drift of
the truth, where the drift counts the roundings that one tick can pile up on any value.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat
from scipy.sparse import csr_array, eye_array

from ...basics.progress import task
from ..linear.gth import Sparse, Tick
from ..precision.ladder import Precision, Real, give_or_take, multiplication_seconds, size
from ..weighted import Array, WeightedChain

LEAK_BITS = 90  # runs of edges that do not tick are summed until less than 2^-90 is left
NEGLIGIBLE = 1e-200  # smaller chances are dropped, as subnormal floats are slow; the leak covers it


class Snapshot(NamedTuple):
    """A walk at one time: the chances that it reaches its goal now, has done, and has not.

    `alive` is at least the chance that it is yet to.
    """

    now: Real
    done: Real
    going: Real
    alive: Real


class Steps(ABC):
    """The record of a walk from one start. The chain's first end is the goal."""

    dtype: Any = object

    def __init__(self, chain: WeightedChain, zero: Any) -> None:
        self.chain = chain
        self.now, self.done, self.lost, self.alive = [zero], [zero], [zero], [zero + 1]
        self.mid_tick = False  # If Ctrl-C leaves this true, the record is spoilt.

    @abstractmethod
    def _advance(self) -> tuple[Any, Any, Any]:
        """One tick: the mass that reached the goal, that reached other ends, and that is left."""

    @abstractmethod
    def position(self) -> list[Real]:
        """The chance of each state and each end, at the latest time."""

    def enclose(self, value: Any, time: int) -> Real:
        """A ball around a value of the record."""
        return value

    @property
    def time(self) -> int:
        return len(self.now) - 1

    def advance(self, stop: Callable[[], bool], expected: float) -> None:
        """Go on until `stop` says so, which should be at about the expected time."""
        with task("Following the game turn by turn") as report:
            while not stop():
                self.mid_tick = True
                goal, lost, alive = self._advance()
                self.now.append(goal)
                self.done.append(self.done[-1] + goal)
                self.lost.append(self.lost[-1] + lost)
                self.alive.append(alive)
                self.mid_tick = False
                if self.time % 16 == 0:
                    report(min(self.time / expected, 1))

    def reach(self, time: int) -> None:
        if self.time < time:
            self.advance(lambda: self.time >= time, time)

    def moment(self, time: int) -> Snapshot:
        """The walk at a time. Past the record, whatever was alive may have gone either way."""
        last = min(time, self.time)
        now, done, lost, alive = (
            self.enclose(record[last], last)
            for record in (self.now, self.done, self.lost, self.alive)
        )
        if last == time or alive == 0:
            return Snapshot(now if last == time else alive, done, lost + alive, alive)
        doubt = give_or_take(0, alive)
        return Snapshot(doubt, done + doubt, lost + doubt, doubt)


class ScalarSteps(Steps):
    """In fractions or in balls, where a chance of zero stays exactly zero."""

    def __init__(self, chain: WeightedChain, start: int, precision: Precision) -> None:
        self._zero = precision.scalar(0)
        super().__init__(chain, self._zero)
        self._tick = Tick(chain, precision.scalar)
        self._here: Sparse = {start: precision.scalar(1)}
        self._ended = [self._zero] * chain.ends

    @staticmethod
    def seconds(chain: WeightedChain, time: float, precision: Precision) -> float:
        """An estimate for this many ticks. Fractions grow with each, and need a gcd each time."""
        run = 1 + (0 if chain.ticks.all() else len(chain) / len(chain.weights))
        growth = math.log2(chain.denominator + 1) * run
        each = 8 * multiplication_seconds(time * growth) if precision.exact else 0
        return (time + 3) * chain.next.size * (each + 3 * multiplication_seconds(precision.bits))

    def _advance(self) -> tuple[Any, Any, Any]:
        states = len(self.chain)
        self._here = self._tick.after(self._here)
        ended = [self._here.pop(states + end, self._zero) for end in range(self.chain.ends)]
        self._ended = [old + new for old, new in zip(self._ended, ended, strict=True)]
        return ended[0], sum(ended[1:], self._zero), sum(self._here.values(), self._zero)

    def position(self) -> list[Real]:
        return [self._here.get(state, self._zero) for state in range(len(self.chain))] + self._ended


class FloatTick:
    """One tick as a product of sparse factors: (I + S)(I + S^2)(I + S^4)... E."""

    def __init__(self, chain: WeightedChain, precision: Precision) -> None:
        states = len(chain)
        self.dtype: Any = np.longdouble if states <= 20_000 else np.float64
        entry = len(chain.weights) + 1  # roundings in one entry, parallel edges summed
        factors, roundings = [], 0
        power, error = chain.part(~chain.ticks, self.dtype)[:, :states], entry
        while power.sum(axis=1).max() > 2.0**-LEAK_BITS:
            widest = int(np.diff(power.indptr).max())
            memory = 60.0 * states * min(widest**2, 16 * widest, states)
            precision.afford("summing the runs of extra rolls", 1e-8 * power.nnz * widest, memory)
            factors.append(eye_array(states, dtype=self.dtype, format="csr") + power)
            roundings += error + 1
            power, error = power @ power, 2 * error + widest
        factors.append(chain.part(chain.ticks, self.dtype))
        roundings += entry
        while states <= 300 and len(factors) > 1:
            last = factors.pop()
            roundings += int(np.diff(factors[-1].indptr).max())
            factors[-1] = factors[-1] @ last
        self.factors: list[csr_array] = [csr_array(factor.T) for factor in factors]
        roundings += sum(int(np.diff(factor.indptr).max()) for factor in self.factors)
        self.unit = float(np.finfo(self.dtype).eps) * 0.51  # one rounding, and a margin for squares
        self.drift = (roundings + 2) * self.unit


class FloatSteps(Steps):
    """In the widest float that the chain's size allows."""

    def __init__(self, chain: WeightedChain, start: int, tick: FloatTick) -> None:
        super().__init__(chain, tick.dtype(0))
        self.tick, self.dtype = tick, tick.dtype
        self.here: Array = np.zeros(len(chain), dtype=tick.dtype)
        self.here[start] = 1
        self.ended: Array = np.zeros(chain.ends, dtype=tick.dtype)

    @staticmethod
    def seconds(chain: WeightedChain, time: float) -> float:
        """An estimate for this many ticks."""
        return time * (3e-5 + 3e-9 * chain.next.size * (1 if chain.ticks.all() else 2))

    def _advance(self) -> tuple[Any, Any, Any]:
        vector = self.here
        for factor in self.tick.factors:
            vector = factor @ vector
        self.here, ended = vector[: len(self.chain)], vector[len(self.chain) :]
        self.ended += ended
        if self.time % 8 == 0:
            self.here[self.here < NEGLIGIBLE] = 0
        return ended[0], ended[1:].sum(), self.here.sum()

    def relative_error(self, time: Any) -> Any:
        """Of any value up to this time, once it is rounded to a double."""
        summing = (len(self.chain) + self.chain.ends) * self.tick.unit
        return time * self.tick.drift + summing + 2.0**-53 * 1.01

    @staticmethod
    def leak(time: int) -> float:
        """All the mass that may have been dropped by this time."""
        return time * 2.0 ** (1 - LEAK_BITS)

    def enclose(self, value: Any, time: int) -> Real:
        value = float(value)
        return arb(value, value * self.relative_error(time) + self.leak(time))

    def position(self) -> list[Real]:
        return [self.enclose(value, self.time) for value in (*self.here, *self.ended)]


def position(chain: WeightedChain, start: int, time: int, precision: Precision) -> list[Real]:
    """The chance of each state and each end after so many ticks."""
    nodes, work = len(chain) + chain.ends, f"following {size(time):.6g} turns"
    if precision.machine:
        stepping = FloatSteps.seconds(chain, size(time))
    else:
        stepping = ScalarSteps.seconds(chain, size(time), precision)
    squaring = 0.3 * time.bit_length() * nodes**3 * multiplication_seconds(precision.bits)
    if squaring < stepping and not precision.exact:
        precision.afford(work, squaring)
        return _by_squaring(chain, start, time, precision)
    precision.afford(work, stepping)
    if precision.machine:
        steps: Steps = FloatSteps(chain, start, FloatTick(chain, precision))
    else:
        steps = ScalarSteps(chain, start, precision)
    steps.reach(time)
    return steps.position()


def _by_squaring(chain: WeightedChain, start: int, time: int, precision: Precision) -> list[Real]:
    nodes, tick = len(chain) + chain.ends, Tick(chain, precision.scalar)
    rows = [tick.after({at: arb(1)}) if at < len(chain) else {at: 1} for at in range(nodes)]
    power = arb_mat([[row.get(target, 0) for target in range(nodes)] for row in rows])
    here = arb_mat([[int(node == start) for node in range(nodes)]])
    for bit in reversed(f"{time:b}"):
        here, power = (here * power if bit == "1" else here), power * power
    return list(here.entries())
