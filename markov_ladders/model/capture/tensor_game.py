"""Odds and lengths for walks that are not independent: on their joint chain, or as a crowd."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq

from ...basics.errors import LimitError
from ...chain.distribution.time_distribution import TimeDistribution
from ...chain.hitting_time import HittingTime
from ...chain.precision.ladder import MACHINE_BITS, Precision, Real, afford, give_or_take
from ...chain.weighted import Array
from .tensor import UNIT, JointTensor, PieceChain, Play

Finishers: TypeAlias = dict[tuple[int, ...], Real]  # the chance that the first finishers are these

CROWD_DIGITS = 10


def by_round(turns: Array, seats: int) -> Array:
    """A pmf of turns as a row for each round from 1, and a column for each seat."""
    return np.pad(turns[1:], (0, (1 - len(turns)) % seats)).reshape(-1, seats)


class Rounds(TimeDistribution):
    """The law of turns, counted in whole rounds. The moments need a source of their own."""

    def __init__(
        self, turns: TimeDistribution, seats: int, moment: Callable[[int, Precision], Real]
    ) -> None:
        self._turns, self._seats, self._moment = turns, seats, moment

    @property
    def sure(self) -> bool:
        return self._turns.sure

    @property
    def shortest(self) -> int | None:
        return self._turns.shortest and -(-self._turns.shortest // self._seats)

    @property
    def longest_if_bounded(self) -> int:
        return self._turns.longest_if_bounded

    def moment(self, power: int, precision: Precision) -> Real:
        return self._moment(power, precision)

    def pmf(self, time: int, precision: Precision) -> Real:
        return sum(self._turns.pmf(time * self._seats - k, precision) for k in range(self._seats))

    def cdf(self, time: int, precision: Precision) -> Real:
        return self._turns.cdf(time * self._seats, precision)

    def sf(self, time: int, precision: Precision) -> Real:
        return self._turns.sf(time * self._seats, precision)

    def pending(self, time: int, precision: Precision) -> Real:
        return self._turns.pending(time * self._seats, precision)

    def masses(self, most: int) -> Array:
        return np.append(0, by_round(self._turns.masses(most), self._seats).sum(axis=1))

    def afford_search(self, precision: Precision) -> None:
        self._turns.afford_search(precision)


class TensorGame(TimeDistribution):
    """A game with too many joint states for a chain: the law of its turns, and its finishers."""

    def __init__(self, arena: PieceChain, places: Sequence[int], budget: float) -> None:
        self._arena, self._places, self._seats = arena, tuple(places), len(places)
        self._size = f"{self._seats} players in {arena.positions**self._seats:,} joint positions"
        afford(f"following {self._size}", 0, 40.0 * arena.positions**self._seats)
        alone = HittingTime(arena.chain, [arena.home, *places], len(arena.chain))
        if not alone.can_reach_goal.all() or arena.chain.recurrent().any():
            raise LimitError(
                f"a piece can get stuck on this board, which is not solved for {self._size}. "
                "Use fewer players, or mend the board: `check` says where."
            )
        self._steps = alone.solver.steps
        self._crowd = JointTensor(arena)
        self._most_turns = 200 * self._steps * self._seats
        self.afford_search(Precision(MACHINE_BITS, budget))

    def afford_search(self, precision: Precision) -> None:
        if not precision.machine or (precision.digits or 0) > CROWD_DIGITS:
            raise LimitError(
                f"for {self._size}, the limit is {CROWD_DIGITS} digits and no fractions. "
                "Leave out --exact and --digits, or use fewer players."
            )
        seconds, memory = self._crowd.cost(self._seats)
        precision.afford(f"following {self._size}", 16 * self._steps * seconds, memory)

    @cached_property
    def _play(self) -> Play:
        tensor = np.zeros((self._crowd.size,) * self._seats)
        tensor[self._places] = 1
        return self._crowd.play(tensor, self._most_turns)

    @property
    def sure(self) -> bool:
        """A bound on the steps from every state rules out pieces that capture for ever."""
        if not self._arena.has_traps:
            return self._patience < math.inf
        if not self._play.abandoned:
            raise LimitError(
                f"whether all can be trapped is not solved for {self._size}. Use fewer players."
            )
        return False

    def _ball(self, value: float, precision: Precision, unseen: bool = False) -> arb:
        """A sum of the record, and if `unseen`, any part of what was left at its end."""
        self.afford_search(precision)
        half = self._play.left / 2 * unseen
        return give_or_take(arb(value) + half, self._play.error + half)

    def finishers(self, play_on: bool, precision: Precision) -> Finishers:
        self.afford_search(precision)
        if play_on:
            return self._orders
        won = self._play.won
        seats = range(self._seats)
        return {(k,): self._ball(math.fsum(won[k :: self._seats]), precision, True) for k in seats}

    @cached_property
    def _orders(self) -> Finishers:
        found: Finishers = {}

        def follow(play: Play, done: tuple[int, ...], seats: list[int], error: float) -> None:
            error += play.error + play.left
            for index, (seat, others) in enumerate(zip(seats, play.others, strict=True)):
                found[(*done, seat)] = arb(math.fsum(play.won[index :: len(seats)]), error)
                if rest := seats[index + 1 :] + seats[:index]:
                    later = self._crowd.play(others.copy(), self._most_turns)
                    follow(later, (*done, seat), rest, error)

        follow(self._play, (), list(range(self._seats)), 0.0)
        return found

    def nobody(self, precision: Precision) -> Real:
        self.afford_search(precision)
        if not self._arena.has_traps and self.sure:
            return fmpq(0)
        return self._ball(self._play.abandoned, precision, unseen=True)

    @cached_property
    def _patience(self) -> int:
        return self._crowd.patience(self._seats, self._most_turns)

    @cached_property
    def _done(self) -> list[float]:
        return [0.0, *accumulate(self._play.won)]

    @property
    def shortest(self) -> int | None:
        return next((turn for turn, mass in enumerate(self._play.won, start=1) if mass), None)

    @property
    def longest_if_bounded(self) -> int:
        return int(self._seats * len(self._arena.chain) ** self._seats)

    def moment(self, power: int, precision: Precision, stride: int = 1) -> Real:
        """Of the time in turns, or in whole strides of turns.

        An error made at turn t belongs to a game that expects at most t + H turns in all.
        """
        self.afford_search(precision)
        play, steps = self._play, self._patience
        if power == 0 and self.sure:
            return fmpq(1)
        times: Array = np.arange(len(play.won)) // stride + 1.0
        total = math.fsum(times**power * play.won)
        reach = ((len(play.won) + 2 * steps) / stride + 1) ** power
        return arb(total, (play.error + play.left) * reach + 4 * UNIT * total)

    def pmf(self, time: int, precision: Precision) -> Real:
        self.afford_search(precision)
        if time < (self.shortest or 1):
            return fmpq(0)
        won = self._play.won
        return self._ball(won[time - 1] if time <= len(won) else 0, precision, time > len(won))

    def cdf(self, time: int, precision: Precision) -> Real:
        self.afford_search(precision)
        if time < (self.shortest or 1):
            return fmpq(0)
        last = len(self._done) - 1
        return self._ball(self._done[min(time, last)], precision, unseen=time > last)

    def sf(self, time: int, precision: Precision) -> Real:
        return 1 - self.cdf(time, precision)

    def pending(self, time: int, precision: Precision) -> Real:
        return self._ball(self._done[-1], precision, unseen=True) - self.cdf(time, precision)

    def masses(self, most: int) -> Array:
        return np.array([0.0, *self._play.won])
