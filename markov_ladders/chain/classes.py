"""The communicating classes of a chain, their periods, and their stationary distributions."""

from typing import NamedTuple

import numpy as np
from flint import fmpq
from scipy.sparse import csgraph, csr_array

from .expected_visits import ExpectedVisits
from .precision.balls import Real
from .precision.ladder import Precision
from .weighted import Array, WeightedChain


class CommunicatingClass(NamedTuple):
    states: Array
    closed: bool
    period: int | None  # None if a walk never comes back to the class's one state


def communicating_classes(chain: WeightedChain) -> list[CommunicatingClass]:
    """The period is the gcd of depth(u) + 1 - depth(v), over the class's edges from u to v.

    Depths are counted from one state of the class, within the class.
    """
    labels = chain.classes
    inner = labels[chain.source] == labels[chain.target]
    tails, heads = chain.source[inner], chain.target[inner]
    graph = csr_array((np.ones(len(tails)), (tails, heads)), shape=(chain.size, chain.size))
    roots = np.unique(labels, return_index=True)[1]
    depth = csgraph.dijkstra(graph, indices=roots, unweighted=True, min_only=True).astype(np.int64)
    periods, closed = np.zeros(len(roots), dtype=np.int64), np.ones(len(roots), dtype=bool)
    np.gcd.at(periods, labels[tails], depth[tails] + 1 - depth[heads])
    periods[labels[len(chain) :]] = 1
    closed[labels[chain.source[~inner]]] = False
    members = np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])
    facts = zip(members, closed.tolist(), periods.tolist(), strict=True)
    return [
        CommunicatingClass(states, is_closed, period or None) for states, is_closed, period in facts
    ]


class Stationary:
    """A closed class's stationary chances, as shares of the visits between returns to one state.

    See Norris, "Markov Chains", theorem 1.7.5.
    """

    def __init__(self, chain: WeightedChain, states: Array) -> None:
        self._count, self._visits = len(states), None
        if len(states) > 1:
            labels = np.zeros(chain.size, dtype=np.int32)
            labels[states] = np.arange(len(states))
            own = chain.relabelled(states, labels, absorbing=0)
            self._visits = ExpectedVisits(own.diverted(np.flatnonzero(own.target == 0)), start=0)

    def chances(self, precision: Precision) -> list[Real]:
        if self._visits is None:
            return [fmpq(1)]
        source = self._visits.chain.source
        edges = np.arange(len(source))
        visits = self._visits.crossings(edges, source, self._count, precision)
        [total] = self._visits.crossings(edges, np.zeros_like(source), 1, precision)
        return [each / total for each in visits]
