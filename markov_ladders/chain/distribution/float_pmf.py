"""A whole distribution in doubles, quickly, for statistics and pictures.

Only sums and products of non-negative numbers are used, as in `stepping`, but a small chain takes
64 ticks at a stride. Each chance at time t is within a relative t * 1e-11 of the truth.
"""

import numpy as np

from ...basics.errors import LimitError
from ..precision.ladder import MACHINE_BITS, Precision
from ..weighted import Array, WeightedChain
from .stepping import LEAK_BITS, FloatSteps, FloatTick

FLOOR = 1e-18  # the table ends when less than this is left
DENSE_STATES = 400
STRIDE = 64


def seconds(states: int, throws: int, times: int) -> float:
    """An estimate for `masses`, and for building the chain."""
    if states <= DENSE_STATES:
        return 1e-3 + 5e-10 * states**3 + 1e-7 * times
    return 1e-5 * states + times * (3e-5 + 6e-9 * states * throws)


def masses(chain: WeightedChain, start: int, most: int) -> Array:
    """The chance of reaching the first end at each time from 0. Every state must reach an end."""
    method = _strides if len(chain) <= DENSE_STATES else _steps
    found = method(chain, start, most)
    if len(found) > most:
        raise LimitError(
            f"games here can last beyond {most:,} steps, too long to list each length."
        )
    return found


def _steps(chain: WeightedChain, start: int, most: int) -> Array:
    precision = Precision(MACHINE_BITS)
    record = FloatSteps(chain, start, FloatTick(chain, precision))

    def stop() -> bool:
        precision.afford("listing every length", FloatSteps.seconds(chain, record.time))
        return record.time >= most or bool(record.alive[-1] < FLOOR)

    record.advance(stop, len(chain))
    return np.array(record.now, dtype=float)


def _strides(chain: WeightedChain, start: int, most: int) -> Array:
    states, width = len(chain), len(chain) + chain.ends
    chances = np.array([weight / chain.denominator for weight in chain.weights])
    cells = (np.arange(states)[:, None] * width + chain.next).ravel()
    run, tick = (
        np.bincount(cells, (chances * edges).ravel(), states * width).reshape(states, width)
        for edges in (~chain.ticks, chain.ticks)
    )
    run = run[:, :states]
    while run.sum(axis=1).max() > 2.0**-LEAK_BITS:
        tick, run = tick + run @ tick, run @ run
    power, arrivals = tick[:, :states], tick[:, [states]]
    while arrivals.shape[1] < STRIDE:
        arrivals, power = np.hstack([arrivals, power @ arrivals]), power @ power
    here, found = np.eye(1, states, start)[0], [np.zeros(1)]
    while here.sum() >= FLOOR and (len(found) - 1) * STRIDE < most:
        found.append(here @ arrivals)
        here = here @ power
    return np.concatenate(found)
