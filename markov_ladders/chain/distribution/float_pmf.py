"""A whole distribution in doubles, quickly, for statistical tests.

Only sums and products of non-negative numbers are used, as in `stepping`, but a small chain takes
64 ticks at a stride. No bound is proven, so these are not given as answers.
"""

import numpy as np

from ...basics.errors import TooCostly
from ..precision import costs
from ..precision.ladder import Precision
from ..ticks import SMALL_STATES, FloatTick, dense_tick
from ..weighted import Array, WeightedChain
from .stepping import FloatTrajectory, stepping_seconds

FLOOR = 1e-18  # the table ends when less than this is left
STRIDE = 64


def seconds(states: int, edges: int, times: int) -> float:
    return costs.float_pmf(states, edges, times, is_dense=states <= SMALL_STATES)


def masses(chain: WeightedChain, start: int, most: int) -> Array:
    """The chance of reaching the goal at each time from 0. Every state must be transient."""
    found = (_strides if len(chain) <= SMALL_STATES else _steps)(chain, start, most)
    if len(found) > most:
        raise TooCostly.of(f"this can last beyond {most:,} steps, too long to list each length.")
    return found


def _steps(chain: WeightedChain, start: int, most: int) -> Array:
    precision = Precision()
    record = FloatTrajectory(chain, start, FloatTick(chain, precision))
    each = stepping_seconds(chain, 1, precision)

    def stop() -> bool:
        precision.afford("listing every length", each * record.time)
        return record.time >= most or bool(record.pending[-1] < FLOOR)

    record.advance(stop, len(chain))
    return np.array(record.pmf)


def _strides(chain: WeightedChain, start: int, most: int) -> Array:
    states, tick = len(chain), dense_tick(chain)
    power, arrivals = tick[:, :states], tick[:, [states]]
    while arrivals.shape[1] < STRIDE:
        arrivals, power = np.hstack([arrivals, power @ arrivals]), power @ power
    here, found = np.eye(1, states, start)[0], [np.zeros(1)]
    while here.sum() >= FLOOR and (len(found) - 1) * STRIDE < most:
        found.append(here @ arrivals)
        here = here @ power
    return np.concatenate(found)
