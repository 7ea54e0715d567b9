"""A streak limit, as a change to a graph that has none.

With no limit, a piece that rolls again is in the same state as one whose turn begins there. Under a
limit a state must also know the turn's extra rolls so far, and for `undo` where the turn began.
"""

from typing import Any

import numpy as np

from ..chain.weighted import Array, edges_of
from ..spec.rules import Rules
from .builder import check_size
from .graph import EARNS, ENDS_ROLL, ENDS_TURN, Edges, Graph, States


def with_streaks(graph: Graph, rules: Rules) -> Graph:
    """A new state is an old one with a streak and an origin, packed into one key."""
    streaks = _Streaks(graph, rules)
    keys = frontier = streaks.key_of_a_new_turn(np.flatnonzero(graph.states.stage == 0))
    while len(frontier):
        found = streaks.step(frontier)[1].target
        frontier = np.setdiff1d(found[found >= 0], keys)
        keys = np.union1d(keys, frontier)
        check_size(len(keys), len(rules.throws))
    offsets, edges = streaks.step(keys)
    target = np.where(edges.target < 0, edges.target, np.searchsorted(keys, edges.target))
    old, streak, origin = np.unravel_index(keys, streaks.shape)
    states = States(*(field[old] for field in graph.states))._replace(streak=streak, origin=origin)
    return graph._replace(
        states=states, offsets=offsets, edges=edges._replace(target=target.astype(np.int32))
    )


class _Streaks:
    def __init__(self, graph: Graph, rules: Rules) -> None:
        self._graph, self._rules, self._size = graph, rules, graph.ends[0] + 1
        self._undoes = rules.streak_penalty == "undo"
        self.shape = (
            len(graph.states.square),
            rules.streak_limit + 1,
            self._size if self._undoes else 1,
        )

    def key_of_a_new_turn(self, old: Array) -> Array:
        origin = self._graph.states.square[old] * self._undoes
        return np.asarray(np.ravel_multi_index((old, 0, origin), self.shape))

    def step(self, keys: Array) -> tuple[Array, Edges]:
        """The edges from these states, with keys for their targets."""
        graph, rules = self._graph, self._rules
        sources = np.unravel_index(keys, self.shape)
        chosen, offsets = edges_of(graph.offsets, sources[0])
        old, streak, origin = (np.repeat(part, np.diff(offsets)) for part in sources)
        edges = Edges(*(field[chosen] for field in graph.edges))
        target, tags = edges.target, edges.tags
        streak += tags & EARNS != 0
        at_limit = streak == rules.streak_limit
        if rules.streak_penalty == "none":
            tags[at_limit & (tags & ENDS_ROLL != 0)] |= ENDS_TURN
        else:
            places: dict[str, Any] = {
                "void": graph.states.square[old],
                "undo": origin,
                "restart": rules.start,
            }
            placed = places.get(str(rules.streak_penalty), rules.streak_penalty)
            rolling = graph.states.shields_used[old].astype(np.int64) * self._size + placed
            target[at_limit], tags[at_limit] = rolling[at_limit], ENDS_TURN | ENDS_ROLL
        state = target.clip(0)
        same_turn = np.ravel_multi_index((state, streak, origin), self.shape)
        following = np.where(tags & ENDS_TURN, self.key_of_a_new_turn(state), same_turn)
        return offsets, edges._replace(target=np.where(target < 0, target, following))
