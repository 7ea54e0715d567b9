"""Several pieces as one chain, for when they are not independent.

A joint state is whose roll it is, and each piece's own state. A piece that is out of the game, or
has finished, passes. The chain has two ends: the game is complete, or it never can be.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...basics import limits
from ...basics.errors import LimitError
from ...chain.hitting_time import HittingTime
from ...chain.weighted import Array, Mask, WeightedChain
from ..landings import NOWHERE
from ..moves import MISSING, MoveTable
from .tensor import PieceChain

COMPLETE, ABANDONED = -1, -2


class _Step(NamedTuple):
    """By joint state and throw."""

    keys: Array
    ends_turn: Mask
    rolled: Mask
    ends_round: Mask
    order: Array  # on a throw that finishes, the finishers so far as digits; otherwise 0


def arena(table: MoveTable, squares: Sequence[int]) -> tuple[PieceChain, list[int], Mask]:
    """One piece's part in the joint game, the pieces' places in it, and which states roll.

    It has the reachable states, those that begin a turn first.
    """
    begin = [table.state(square) for square in (table.rules.start, *squares)]
    reached = np.flatnonzero(table.turns.reachable(begin)[: len(table)])
    states = reached[np.argsort(~table.begins_turn[reached], kind="stable")]
    labels = np.full(len(table) + len(table.ends), len(states) + 1)
    labels[states], labels[table.goal] = np.arange(len(states)), len(states)
    home, *places = labels[begin].tolist()
    resting = states[table.begins_turn[states]]
    chain = table.turns.relabelled(states, labels, ends=2)
    found = PieceChain(chain, table.square[resting], table.captures[states], home)
    return found, places, table.streak[states] != MISSING


def joint_size(part: PieceChain, seats: int) -> int:
    """How many joint states there may be, before anyone has finished."""
    others: int = part.positions ** (seats - 1)
    return seats * (len(part.chain) + part.has_traps) * others


class JointChain:
    """The game until the first piece finishes, or if `play_on`, until all have."""

    def __init__(self, table: MoveTable, squares: Sequence[int], play_on: bool) -> None:
        self._arena, places, self._rolls = arena(table, squares)
        if (size := joint_size(self._arena, len(squares))) > limits.JOINT_STATES:
            raise LimitError(
                f"this question needs the joint chain of {len(squares)} players, with {size:,} "
                f"states. The limit is {limits.JOINT_STATES:,}. Use fewer players or squares."
            )
        self._seats, self._play_on = len(squares), play_on
        self._out = len(self._arena.chain)  # a piece's code is its state, out, or out + its place
        self._shape = (self._out + self._seats + 1,) * self._seats + (self._seats,)
        first = np.ravel_multi_index((*places, 0), self._shape)
        keys = frontier = np.array([first])
        while len(frontier):
            found = np.unique(self._step(frontier).keys)
            frontier = np.setdiff1d(found[found >= 0], keys, assume_unique=True)
            keys = np.sort(np.concatenate([keys, frontier]), kind="stable")
        self.start, self.goal = int(np.searchsorted(keys, first)), len(keys)
        self._steps = self._step(keys)
        ahead = self._steps.keys
        self._next = np.where(ahead < 0, len(keys) - 1 - ahead, np.searchsorted(keys, ahead))

    def chain(self, unit: str) -> WeightedChain:
        steps = self._steps
        ticks = {"turns": steps.ends_turn, "rolls": steps.rolled, "rounds": steps.ends_round}[unit]
        following = self._next.astype(np.int32)
        return WeightedChain(following, ticks | (steps.keys < 0), self._arena.chain.weights, ends=2)

    def finishes(self) -> tuple[Array, Array, list[tuple[int, ...]]]:
        """The edges on which a piece finishes, the group of each, and each group's finishers."""
        edges = np.flatnonzero(self._steps.order)
        codes, groups = np.unique(self._steps.order.ravel()[edges], return_inverse=True)
        return edges, groups, [tuple(int(seat) - 1 for seat in str(code)) for code in codes]

    def surely_won(self) -> bool:
        """Whether somebody is certain to finish."""
        chain = self.chain("turns")
        following = np.where(self._steps.order > 0, self.goal, chain.next)
        hitting = HittingTime(
            WeightedChain(following, chain.ticks, chain.weights, 2), [self.start], self.goal
        )
        return bool(hitting.sure[hitting.starts[0]])

    def _step(self, keys: Array) -> _Step:
        *pieces, mover = np.unravel_index(keys, self._shape)
        part, out, seats = self._arena, self._out, self._seats
        own = np.choose(mover, pieces)[:, None]
        playing = own < out
        state = np.where(playing, own, 0)[:, 0]
        following = np.where(playing, part.chain.next[state], own)
        finishing = playing & (following == out)
        place = (np.array(pieces) > out).sum(axis=0) + 1
        leaving = playing & (following >= out)
        following = np.where(leaving, out + finishing * place[:, None], following)

        site = np.where(playing, part.strikes[state], NOWHERE)
        sites = np.append(part.sites, np.full(self._shape[0], NOWHERE - 1))
        after = [
            np.where(
                (mover == seat)[:, None],
                following,
                np.where(sites[piece][:, None] == site, part.home, piece[:, None]),
            )
            for seat, piece in enumerate(pieces)
        ]
        ends_turn = ~playing | part.chain.ticks[state]
        ahead = np.ravel_multi_index((*after, (mover[:, None] + ends_turn) % seats), self._shape)
        ahead[np.all([piece >= out for piece in after], axis=0)] = ABANDONED
        complete = np.all([piece > out for piece in after], axis=0) if self._play_on else finishing
        ahead[complete] = COMPLETE

        order = np.zeros(ahead.shape, dtype=np.int64)
        for seat, piece in enumerate(after):
            later = np.clip(place[:, None] - (piece - out), 0, seats)
            order += np.where(finishing & (piece > out), (seat + 1) * 10**later, 0)
        rolled = np.broadcast_to(playing & self._rolls[state][:, None], ahead.shape)
        return _Step(ahead, ends_turn, rolled, ends_turn & (mover == seats - 1)[:, None], order)
