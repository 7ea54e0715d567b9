"""How often a walk takes each edge, on average. Absorption chances are sums of this.

The expected visits to each state are the start's row of the fundamental matrix N = (I - Q)^-1
(Kemeny and Snell, "Finite Markov Chains", chapter 3), and one solve gives that row.
"""

from functools import cached_property

import numpy as np
from flint import fmpq

from ..basics.numbers import INFINITY
from .linear.certified import CertifiedSolver
from .linear.vectors import Vector, times, with_room
from .precision.balls import Real
from .precision.ladder import Precision
from .weighted import Array, Mask, WeightedChain


class ExpectedVisits:
    """The walks from one start."""

    def __init__(self, chain: WeightedChain, start: int) -> None:
        self.chain, self.start = chain, start
        self.reached = chain.reachable([start])
        self._recurrent = chain.recurrent() & self.reached[: len(chain)]
        self._transient = np.flatnonzero(self.reached[: len(chain)] & ~self._recurrent)
        self._solved: dict[int, Vector] = {}

    @cached_property
    def _solver(self) -> CertifiedSolver:
        return CertifiedSolver(self.chain.within(self._transient))

    def _per_weight(self, precision: Precision) -> Vector:
        """Each transient state's visits over its total weight. The radius serves any edges."""
        if precision.bits not in self._solved:
            scale = self._solver.chain.largest_total
            start = times((self._transient == self.start).astype(np.int64), scale)
            found = self._solver.solve(Vector(start), precision, left=True)
            radius = None if found.radius is None else found.radius / scale
            self._solved[precision.bits] = Vector(
                found.numerators, found.denominator * scale, radius
            )
        return self._solved[precision.bits]

    def crossings(
        self, edges: Array, groups: Array, count: int, precision: Precision
    ) -> list[Real]:
        """The expected number of edges taken from each group. `groups` says where each belongs."""
        states = self.chain.source[edges]
        totals: list[Real] = [fmpq(0)] * count
        passing = self.reached[states] & ~self._recurrent[states]
        if passing.any():
            visits = self._per_weight(precision)
            room = self.chain.largest_total * len(visits.numerators)
            numerators = with_room(visits.numerators, room)
            weights = self.chain.weight[edges[passing]].astype(numerators.dtype)
            sums = np.zeros(count, dtype=numerators.dtype)
            rows = np.searchsorted(self._transient, states[passing])
            np.add.at(sums, groups[passing], numerators[rows] * weights)
            for group in np.unique(groups[passing]).tolist():
                totals[group] = visits.value(sums[group])
        for group in np.unique(groups[self._recurrent[states]]).tolist():
            totals[group] = INFINITY
        return totals

    def into(self, edges: Mask, labels: Array, count: int, precision: Precision) -> list[Real]:
        """`crossings` of the chosen edges, grouped by the label of where they lead."""
        chosen = np.flatnonzero(edges)
        return self.crossings(chosen, labels[self.chain.target[chosen]], count, precision)

    def absorption(self, precision: Precision) -> list[Real]:
        """The chance of each absorbing state, and last the chance of reaching none."""
        chain = self.chain
        possible = np.append(self.reached[len(chain) :], self._recurrent.any())
        if possible.sum() == 1:
            return [fmpq(int(sure)) for sure in possible]
        labels = np.append(
            np.where(self._recurrent, chain.absorbing, -1), np.arange(chain.absorbing)
        )
        final = (labels[chain.target] >= 0) & ~self._recurrent[chain.source]
        return self.into(final, labels, chain.absorbing + 1, precision)
