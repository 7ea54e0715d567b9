"""One piece's states and the edges between them, as arrays.

A state is all that matters for what happens next. Most states are about to roll. One with
`misses` has turns to sit out. A *stage* is in the middle of a roll: the piece has arrived on a
square, and has yet to take its jump or draw its effect. So a circle of effects is a circle of
stages, which the solvers sum like any other.
"""

from typing import NamedTuple

from ..chain.weighted import Array

# The tags of an edge
ENDS_TURN = 1
ENDS_ROLL = 2
RESTS = 4  # the piece has moved, and comes to rest
EARNS = 8  # the throw earns another roll, and counts towards a streak
BOUNCE = 16
SNAKE = 32
LADDER = 64

# The bits of a stage
STAGE = 1
MAY_MOVE = 2
AGAIN = 4


class States(NamedTuple):
    square: Array
    shields_used: Array
    misses: Array
    stage: Array
    streak: Array  # the throws of this turn that have earned another, if there is a limit
    origin: Array  # where the turn began, if a streak can undo it


class Edges(NamedTuple):
    target: Array  # for an end: -1 less its index
    weight: Array
    tags: Array
    cause: Array  # an index into `Graph.causes`
    option: Array  # which die, or 1 for declining a ladder


class Graph(NamedTuple):
    """The edges of state i are those from `offsets[i]` up to `offsets[i + 1]`."""

    states: States
    offsets: Array
    edges: Edges
    ends: tuple[int, ...]  # the squares where a game can end, the last square first
    causes: list[object]  # each throw, and then each event of `Branch`, or "miss"
