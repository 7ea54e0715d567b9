"""Who finishes first in a joint tensor, by a Krylov method.

Let M be one round, and x the tensor at the start. The expected visits v = x + x M + x M^2 + ...
solve v (I - M) = x, which BiCGSTAB does in far fewer rounds than the series takes. Playing one
round from v then gives every way in which the game can end.

For any guess v, the residual r = x - v (I - M) is a tensor whose games have not been counted. Each
unit of it adds at most one unit of probability, so the sum of |r| bounds the error of any event.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, bicgstab

from ...basics.progress import Report, task
from ...chain.ticks import UNIT
from ...chain.weighted import Array
from .tensor import JointTensor, endless, total

PLAIN_ROUNDS = 8  # before the iteration, which needs a residual that is not sparse
MOST_ITERATIONS = 2000
ATTEMPTS = 4


class FirstFinisher(NamedTuple):
    others: list[Array]  # by winner, the tensor of the other seats, next to move first
    abandoned: float
    error: float  # the most by which any sum of these can be wrong


def first_finisher(joint: JointTensor, start: Array, tolerance: float) -> FirstFinisher:
    """The residual is brought under `tolerance`, or as near to the rounding as it will go."""
    each = sum(turn.error for turn in joint.turns) + sum(start.shape) * UNIT
    visits, residual = np.zeros_like(start), start.copy()
    for _ in range(PLAIN_ROUNDS):
        visits += residual
        residual = _round(joint, residual)[2]
    with task(f"Solving for {start.ndim} players") as report:
        for _ in range(ATTEMPTS):
            goal = max(tolerance, each * total(visits))
            if total(abs(residual)) > goal:
                visits += _correction(joint, residual, goal, report)
                np.maximum(visits, 0, out=visits)
            others, abandoned, residual = _round(joint, visits.copy())
            residual += start
            residual -= visits
            error = bound(total(abs(residual)), total(visits), each)
            if error < 4 * max(tolerance, each * total(visits)):
                break
    if not error < 1e-4:
        raise endless()
    return FirstFinisher(others, abandoned, error)


def bound(residual: float, visits: float, each: float) -> float:
    """The round that gives the outcomes and the residual has its own roundings."""
    return 1.01 * (residual + (each + 4 * UNIT) * visits)


def _round(joint: JointTensor, tensor: Array) -> tuple[list[Array], float, Array]:
    others, abandoned = [], 0.0
    for seat in range(tensor.ndim):
        winning, lost, tensor = joint.play(seat, tensor)
        others.append(winning)
        abandoned += lost
    return others, abandoned, tensor


def _correction(joint: JointTensor, residual: Array, goal: float, report: Report) -> Array:
    """The iteration watches the 2-norm, which is taken to keep its ratio to the sum."""
    shape, rounds = residual.shape, 0
    share = goal / total(abs(residual))

    def less_one_round(vector: Array) -> Array:
        nonlocal rounds
        rounds += 1
        report(1 - math.exp(rounds / 1.5 / math.log(share)))
        following = _round(joint, vector.reshape(shape).copy())[2].ravel()
        return np.subtract(vector, following, out=following)

    operator = LinearOperator((residual.size,) * 2, less_one_round, dtype=float)
    scale = abs(residual).max()
    with np.errstate(all="ignore"):
        found, _ = bicgstab(
            operator, residual.ravel() / scale, rtol=share / 2, maxiter=MOST_ITERATIONS
        )
        if not np.isfinite(found).all():
            raise endless()
    found *= scale
    return np.asarray(found.reshape(shape))
