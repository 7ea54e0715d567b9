"""Sparse Gaussian elimination of I - Q without subtraction (Grassmann, Taksar and Heyman).

A pivot 1 - Q[k, k] is taken as the sum of the chances of leaving k. Nothing cancels, so every
entry keeps its relative precision however ill-conditioned the matrix. Any scalar type will do.
"""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

from ...basics.progress import track
from ..weighted import Mask, WeightedChain

Sparse: TypeAlias = dict[int, Any]
Scalar: TypeAlias = Callable[[int, int], Any]


def sparse_rows(chain: WeightedChain, edges: Mask, scalar: Scalar) -> list[Sparse]:
    """For each state, the chance of each state or end by way of the chosen edges."""
    chances: Sparse = {}
    rows = []
    for targets, chosen in zip(chain.next.tolist(), edges.tolist(), strict=True):
        row: Sparse = {}
        for target, weight, wanted in zip(targets, chain.weights, chosen, strict=True):
            if wanted:
                row[target] = row.get(target, 0) + weight
        for weight in set(row.values()) - chances.keys():
            chances[weight] = scalar(weight, chain.denominator)
        rows.append({target: chances[weight] for target, weight in row.items()})
    return rows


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
        staying = edges & (chain.next < out)
        following = chain.next.copy()
        following[~staying] = out
        rows = sparse_rows(WeightedChain(following, edges, chain.weights, 1), edges | True, scalar)
        self.lower: list[Sparse] = []
        self.upper: list[Sparse] = []
        self.pivots: list[Any] = []
        for state, row in enumerate(track(rows, "Eliminating states")):
            self.lower.append({k: it / self.pivots[k] for k, it in _sweep(row, self.upper, 1)})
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


class Tick:
    """One tick of the clock: T = (I - S)^-1 E, for edges S that do not tick and E that do.

    The inverse is the sum of every run of S, of any length.
    """

    def __init__(self, chain: WeightedChain, scalar: Scalar) -> None:
        self._runs = None if chain.ticks.all() else GthFactors(chain, ~chain.ticks, scalar)
        self._ticks = sparse_rows(chain, chain.ticks, scalar)

    def after(self, chances: Sparse) -> Sparse:
        """The chances of states and ends one tick after these chances of states."""
        following: Sparse = {}
        for state, mass in (self._runs.solve_left(chances) if self._runs else chances).items():
            for target, chance in self._ticks[state].items():
                share = mass * chance
                following[target] = following[target] + share if target in following else share
        return following
