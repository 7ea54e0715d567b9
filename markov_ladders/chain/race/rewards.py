"""How many of some edges the walkers of a race take in all, until the first of them finishes.

A walker takes its t-th tick only if the others have not finished by then, which is independent of
its own edges. So the mean is a sum over t of its expected edges in tick t, times that chance. The
sum stops when the chance that the race goes on is tiny. The rest is at most that chance times the
most steps that any walker expects, for each walker.
"""

import math
from collections.abc import Sequence

from flint import arb

from ...basics.errors import TooCostly
from ...basics.progress import task
from ..distribution.stepping import stepping_seconds
from ..hitting_time import HittingTime
from ..linear.gth import sparse_rows
from ..precision.balls import Real, give_or_take
from ..precision.ladder import Precision
from ..ticks import ScalarTick
from ..weighted import Mask, WeightedChain
from .infinite_sum import WORK


class _Walk:
    """The first absorbing state is the goal. Every other state must be able to reach some."""

    def __init__(self, chain: WeightedChain, start: int, edges: Mask, precision: Precision) -> None:
        self._states, self._tick = len(chain), ScalarTick(chain, precision.scalar)
        self._rates = [sum(row.values()) for row in sparse_rows(chain, edges, precision.scalar)]
        self._here, self._lost, self.pending = {start: arb(1)}, arb(0), arb(1)

    @property
    def unfinished(self) -> arb:
        return self._lost + self.pending

    def tick(self) -> Real:
        visits = self._tick.visits(self._here)
        following = self._tick.ending(visits)
        self._here = {state: mass for state, mass in following.items() if state < self._states}
        self._lost += sum(mass for state, mass in following.items() if state > self._states)
        self.pending = sum(self._here.values(), arb(0))
        return sum(mass * self._rates[state] for state, mass in visits.items())


def expected_reward(walks: Sequence[tuple[WeightedChain, int, Mask]], precision: Precision) -> Real:
    """For each seat: its chain, its start and the edges that count. The result is a ball."""
    if precision.exact:
        raise TooCostly.of("a fraction needs the players' joint chain.", exact=True)
    steps = 0
    for chain, start, _ in walks:
        ends = chain.reachable([start])
        ends[: len(chain)] = False
        steps = max(steps, HittingTime.of_any(chain, [start], ends).solver.max_expected_steps)
    ticks = steps * (1 + precision.bits / len(walks) / 2)
    in_balls = Precision(precision.bits + 1)
    precision.afford(WORK, sum(stepping_seconds(chain, ticks, in_balls) for chain, *_ in walks))
    walkers = [_Walk(*walk, precision) for walk in walks]
    total, floor = arb(0), arb((1, -precision.bits))

    def others_unfinished(walker: _Walk) -> Real:
        return math.prod(other.unfinished for other in walkers if other is not walker)

    def still_walking() -> Real:
        return sum(walker.pending * others_unfinished(walker) for walker in walkers)

    with task("Following the race") as report:
        while (left := still_walking()) > floor:
            for walker in walkers:
                total += others_unfinished(walker) * walker.tick()
            report(min(max(-float(left.log()) / 0.69 / precision.bits, 0), 1))
    return give_or_take(total, left * steps) if total != 0 or left != 0 else total
