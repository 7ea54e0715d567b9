"""A sparse absorbing Markov chain with a clock, and what its graph alone can tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class WeightedChain:
    """From state i, edge j leads to `next[i, j]`, with chance `weights[j] / denominator`.

    States are numbered from 0, and the `ends`, which absorb, are numbered after them.
    Time is the number of edges taken that tick. Every edge to an end ticks.
    """

    next: Array
    ticks: Mask
    weights: tuple[int, ...]
    ends: int

    def __len__(self) -> int:
        return len(self.next)

    @cached_property
    def denominator(self) -> int:
        return sum(self.weights)

    @cached_property
    def graph(self) -> csr_array:
        """Every edge, over the states and then the ends. Parallel edges stay apart."""
        return self._graph(np.ones(self.next.size))

    def _graph(self, lengths: Array) -> csr_array:
        nodes = len(self) + self.ends
        starts = np.minimum(np.arange(nodes + 1, dtype=np.int32), len(self)) * len(self.weights)
        return csr_array((lengths, self.next.ravel(), starts), shape=(nodes, nodes))

    def reachable(self, starts: Sequence[int] | Array) -> Mask:
        """Which states and ends can be reached from any of the starts."""
        return search(self.graph, starts)

    def reaching(self, goals: Sequence[int] | Array) -> Mask:
        """Which states and ends can reach any of the goals."""
        return search(self.graph.T.tocsr(), goals)

    def recurrent(self) -> Mask:
        """Which states lie in a class that no edge leaves."""
        graph = self.graph.copy()
        graph.sum_duplicates()
        count, label = csgraph.connected_components(graph, connection="strong")
        own = label[: len(self)]
        closed = np.ones(count, dtype=bool)
        closed[own[(label[self.next] != own[:, None]).any(axis=1)]] = False
        return np.asarray(closed[own])

    def earliest(self, start: int, goal: int) -> int | None:
        """The least time in which the goal can be reached."""
        graph = self._graph(self.ticks.ravel().astype(float))
        time = csgraph.dijkstra(graph, indices=start)[goal]
        return int(time) if np.isfinite(time) else None

    def relabelled(self, states: Array, labels: Array, ends: int) -> "WeightedChain":
        """The chain on just `states`, in which every state or end v is now called `labels[v]`."""
        following = labels.astype(np.int32, copy=False)[self.next.take(states, axis=0)]
        ticks = self.ticks.take(states, axis=0) | (following >= len(states))
        return WeightedChain(following, ticks, self.weights, ends)

    def within(self, states: Array) -> "WeightedChain":
        """The chain on just `states`, with the same ends and a further one for all the rest."""
        labels = np.full(len(self) + self.ends, len(states) + self.ends)
        labels[states] = np.arange(len(states))
        labels[len(self) :] = len(states) + np.arange(self.ends)
        return self.relabelled(states, labels, self.ends + 1)

    def part(self, edges: Mask, dtype: type = np.float64) -> csr_array:
        """The chances of the chosen edges, each rounded once, from states to states and ends."""
        rows, columns = np.nonzero(edges)
        chances = np.array([_ratio(weight, self.denominator, dtype) for weight in self.weights])
        entries = chances[columns], (rows.astype(np.int32), self.next[rows, columns])
        return csr_array(entries, shape=(len(self), len(self) + self.ends))


def _ratio(top: int, bottom: int, dtype: type) -> Any:
    """top / bottom in any float type, by way of two doubles."""
    high = top / bottom
    numerator, denominator = high.as_integer_ratio()
    return dtype(high) + dtype((top * denominator - numerator * bottom) / (bottom * denominator))


def search(graph: csr_array, sources: Sequence[int] | Array) -> Mask:
    """Which nodes of a graph can be reached from any of the sources."""
    nodes = graph.shape[0]
    if len(sources) == 1:
        root = sources[0]
    else:
        root = nodes
        heads = np.concatenate([graph.indices, np.asarray(sources, dtype=graph.indices.dtype)])
        starts = np.append(graph.indptr, len(heads)).astype(heads.dtype)
        graph = csr_array((np.ones(len(heads)), heads, starts), shape=(nodes + 1, nodes + 1))
    found = np.zeros(nodes + 1, dtype=bool)
    found[csgraph.breadth_first_order(graph, root, return_predecessors=False)] = True
    return found[:nodes]
