"""How often a walk takes each edge, on average. Absorption, visits and uses are all sums of this.

The expected steps from each state are the start's row of N, and one solve gives that row.
"""

from functools import cached_property

import numpy as np
from flint import fmpq

from ..basics.numbers import INFINITY
from .linear.certified import CertifiedSolver
from .linear.vectors import Vector, times, with_room
from .precision.ladder import Precision, Real
from .weighted import Array, Mask, WeightedChain


class ExpectedVisits:
    """The walks from one start."""

    def __init__(self, chain: WeightedChain, start: int) -> None:
        self.chain, self.start = chain, start
        self.reached = chain.reachable([start])
        self._recurrent = chain.recurrent() & self.reached[: len(chain)]
        self._transient = np.flatnonzero(self.reached[: len(chain)] & ~self._recurrent)
        self._solved: dict[Precision, Vector] = {}

    @cached_property
    def _solver(self) -> CertifiedSolver:
        return CertifiedSolver(self.chain.within(self._transient))

    def _steps(self, precision: Precision) -> Vector:
        """The expected steps from each transient state, over the denominator of the weights."""
        if precision not in self._solved:
            start = Vector((self._transient == self.start).astype(np.int64))
            scaled = Vector(times(start.numerators, self.chain.denominator))
            steps = self._solver.solve(scaled, precision, left=True)
            denominator = steps.denominator * self.chain.denominator
            self._solved[precision] = Vector(steps.numerators, denominator, steps.radius)
        return self._solved[precision]

    def crossings(
        self, edges: Array, groups: Array, count: int, precision: Precision
    ) -> list[Real]:
        """The expected number of edges taken from each group.

        `edges` are indices into the flattened `chain.next`, and `groups` says where each belongs.
        """
        states, columns = np.divmod(edges, len(self.chain.weights))
        totals: list[Real] = [fmpq(0)] * count
        passing = self.reached[states] & ~self._recurrent[states]
        if passing.any():
            steps = self._steps(precision)
            numerators = with_room(steps.numerators, self.chain.denominator * len(steps.numerators))
            weights = np.array(self.chain.weights, dtype=numerators.dtype)[columns[passing]]
            sums = np.zeros(count, dtype=numerators.dtype)
            rows = np.searchsorted(self._transient, states[passing])
            np.add.at(sums, groups[passing], numerators[rows] * weights)
            for group in np.unique(groups[passing]).tolist():
                totals[group] = steps.value(sums[group])
        for group in np.unique(groups[self._recurrent[states]]).tolist():
            totals[group] = INFINITY
        return totals

    def into(self, edges: Mask, labels: Array, count: int, precision: Precision) -> list[Real]:
        """`crossings` of the chosen edges, grouped by the label of where they lead."""
        chosen = np.flatnonzero(edges)
        return self.crossings(chosen, labels[self.chain.next.ravel()[chosen]], count, precision)

    def absorption(self, precision: Precision) -> list[Real]:
        """The chance of each end, and last the chance of reaching none."""
        chain = self.chain
        possible = np.append(self.reached[len(chain) :], self._recurrent.any())
        if possible.sum() == 1:
            return [fmpq(int(sure)) for sure in possible]
        labels = np.append(np.where(self._recurrent, chain.ends, -1), np.arange(chain.ends))
        final = (labels[chain.next] >= 0) & ~self._recurrent[:, None]
        return self.into(final, labels, chain.ends + 1, precision)
