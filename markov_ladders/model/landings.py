"""Where a throw lands a piece, from its square alone: the entry rule, and too high a roll."""

from typing import NamedTuple

import numpy as np

from ..chain.weighted import Array, Mask
from ..spec.rules import Rules
from .arrivals import NOWHERE, overshoot


class Landings(NamedTuple):
    """By square and throw."""

    square: Array  # NOWHERE if the piece does not move
    bounces: Mask
    may_move: Mask  # whether a jump or a moving effect counts there


def landings(last: int, rules: Rules) -> Landings:
    totals = np.array([throw.total for throw in rules.throws], dtype=np.int32)
    landing = np.arange(last + 1, dtype=np.int32)[:, None] + totals
    bounces = np.zeros(landing.shape, dtype=bool)

    near_end = slice(max(last + 1 - int(totals.max()), 0), None)
    target = landing[near_end]
    bounces[near_end] = (target > last) & (rules.overshoot == "bounce")
    landing[near_end] = np.where(target > last, overshoot(target, last, rules.overshoot), target)
    backward = np.flatnonzero(totals < 0)
    landing[:, backward] = landing[:, backward].clip(0)
    landing[:, totals == 0] = landing[0, backward] = NOWHERE

    entering = np.isin(totals, rules.enter_on) if rules.enter_on else totals > 0
    if rules.enter_to:
        landing[0], bounces[0] = rules.enter_to, False
    landing[0, ~entering], bounces[0, ~entering] = NOWHERE, False
    return Landings(landing, bounces, ~bounces | rules.jump_after_bounce)
