"""Sparse Gaussian elimination of I - Q without subtraction (Grassmann, Taksar and Heyman).

A pivot 1 - Q[k, k] is taken as the sum of the chances of leaving k. Nothing cancels, so every
entry keeps its relative precision however ill-conditioned the matrix. Any scalar type will do.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

import numpy as np

from ...basics.progress import track
from ..weighted import Mask, WeightedChain

Sparse: TypeAlias = dict[int, Any]
Scalar: TypeAlias = Callable[[int, int], Any]


def sparse_rows(chain: WeightedChain, edges: Mask, scalar: Scalar) -> list[Sparse]:
    """For each state, the chance of each target by way of the chosen edges."""
    rows: list[Sparse] = [{} for _ in range(len(chain))]
    columns = (part[edges].tolist() for part in (chain.source, chain.target, chain.weight))
    for source, target, weight in zip(*columns, strict=True):
        rows[source][target] = rows[source].get(target, 0) + weight
    chance = cache(scalar)
    return [
        {target: chance(weight, total) for target, weight in row.items()}
        for row, total in zip(rows, chain.totals.tolist(), strict=True)
    ]


def _sweep(vector: Sparse, rows: list[Sparse], sign: int) -> Iterator[tuple[int, Any]]:
    """Visit a vector's entries in order, adding to it each entry times that entry's row.

    Rows only reach further along the order. Entries that have no row are left alone.
    """
    waiting = [sign * index for index in vector if index < len(rows)]
    heapify(waiting)
    while waiting:
        index = sign * heappop(waiting)
        value = vector[index]
        yield index, value
        for target, factor in rows[index].items():
            if target in vector:
                vector[target] += value * factor
            else:
                vector[target] = value * factor
                if target < len(rows):
                    heappush(waiting, sign * target)


class GthFactors:
    """I - Q, factored, for the chosen edges Q. Any other edge counts as leaving.

    The factors are I - Q = (I - lower) * diag(pivots) * (I - upper).
    """

    def __init__(self, chain: WeightedChain, edges: Mask, scalar: Scalar) -> None:
        out = len(chain)
        target = np.where(edges & (chain.target < out), chain.target, out)
        rows = sparse_rows(replace(chain, target=target), edges | True, scalar)
        self.lower: list[Sparse] = []
        self.upper: list[Sparse] = []
        self.pivots: list[Any] = []
        for state, row in enumerate(track(rows, "Eliminating states")):
            self.lower.append(
                {k: value / self.pivots[k] for k, value in _sweep(row, self.upper, 1)}
            )
            onward = {target: chance for target, chance in row.items() if target > state}
            pivot = sum(onward.values())
            self.pivots.append(pivot)
            self.upper.append({target: chance / pivot for target, chance in onward.items()})
        for row in self.upper:
            row.pop(out, None)

    def solve(self, column: list[Any]) -> list[Any]:
        """x with (I - Q) x = column."""
        x = list(column)
        for state, row in enumerate(self.lower):
            x[state] += sum(factor * x[k] for k, factor in row.items())
        for state in reversed(range(len(x))):
            onward = sum(factor * x[k] for k, factor in self.upper[state].items())
            x[state] = x[state] / self.pivots[state] + onward
        return x

    def solve_left(self, row: Sparse) -> Sparse:
        """y with y (I - Q) = row. Entries that are left out are zero."""
        middle = {k: value / self.pivots[k] for k, value in _sweep(dict(row), self.upper, 1)}
        return dict(_sweep(middle, self.lower, -1))
