"""Several players as a solver's problem: independent, on a joint chain, or as a crowd."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import permutations
from typing import Protocol
from weakref import WeakKeyDictionary

from flint import fmpq

from ..basics import limits
from ..basics.errors import InputError, LimitError
from ..chain.distribution.first_passage import FirstPassage
from ..chain.distribution.time_distribution import TimeDistribution
from ..chain.expected_visits import ExpectedVisits
from ..chain.hitting_time import HittingTime
from ..chain.precision.ladder import AccuracyRequest, Precision, Real
from ..chain.race.duration import RaceDuration
from ..chain.race.outcomes import Race
from ..model.capture.joint_chain import JointChain, arena, joint_size
from ..model.capture.tensor_game import Finishers, Rounds, TensorGame
from ..model.moves import MoveTable

QUICK_JOINT_STATES = 30_000  # past this, a tensor of three or more players is the quicker

_latest: WeakKeyDictionary[MoveTable, tuple[object, FirstPassage]] = WeakKeyDictionary()


class Multiplayer(Protocol):
    """Places are seat by place, flattened. Orders follow `itertools.permutations`."""

    def wins(self, precision: Precision) -> list[Real]: ...
    def nobody(self, precision: Precision) -> Real: ...
    def places(self, precision: Precision) -> list[Real]: ...
    def orders(self, precision: Precision) -> list[Real]: ...


def multiplayer(table: MoveTable, squares: Sequence[int], wanted: AccuracyRequest) -> Multiplayer:
    """The game in which the seats begin on these squares, and seat 1 rolls first."""
    if not _interact(table, squares):
        return _race(table, squares, "turns")
    game = _crowd(table, squares, wanted) or _JointGame(table, squares)
    return _Tallied(len(squares), game.finishers, game.nobody)


def length_distribution(
    table: MoveTable, squares: Sequence[int], unit: str, until: str, wanted: AccuracyRequest
) -> TimeDistribution:
    """The law of that game's length."""
    seats, last = len(squares), until == "all"
    if seats == 1:
        return RaceDuration(_race(table, squares, unit))
    if last and unit != "rounds":
        raise InputError(f"the time until all have finished is counted in rounds, not in {unit}.")
    if unit == "rolls" and table.rolls is table.turns and not table.board.traps:
        unit = "turns"
    if unit != "rolls" and not _interact(table, squares):
        return RaceDuration(_race(table, squares, unit), last, each=unit == "turns")
    if unit != "rolls" and not last and (crowd := _crowd(table, squares, wanted)):
        in_rounds = Rounds(crowd, seats, partial(crowd.moment, stride=seats))
        return crowd if unit == "turns" else in_rounds
    joint = JointChain(table, squares, play_on=last)

    def distribution(clock: str) -> TimeDistribution:
        hitting = HittingTime(joint.chain(clock), [joint.start], joint.goal)
        return RaceDuration(Race(FirstPassage(hitting), hitting.starts))

    return (
        Rounds(distribution("turns"), seats, distribution(unit).moment)
        if unit == "rounds"
        else distribution(unit)
    )


def _interact(table: MoveTable, squares: Sequence[int]) -> bool:
    return table.rules.capture and len(squares) > 1


def _race(table: MoveTable, squares: Sequence[int], unit: str) -> Race:
    """Questions in a row about the same squares share their solves and their steps."""
    chain, origins = table.chain(unit), sorted({table.state(square) for square in squares})
    key, passage = _latest.get(table, (None, None))
    if passage is None or key != (chain, origins):
        passage = FirstPassage(HittingTime(chain, origins, table.goal))
        _latest[table] = (chain, origins), passage
    starts = dict(zip(origins, passage.hitting.starts, strict=True))
    return Race(passage, [starts[table.state(square)] for square in squares])


def _crowd(table: MoveTable, squares: Sequence[int], wanted: AccuracyRequest) -> TensorGame | None:
    """The game as a tensor, if the joint chain is too large, or is slow and not needed."""
    part, places, _ = arena(table, squares)
    states = joint_size(part, len(squares))
    if states > limits.JOINT_STATES:
        return TensorGame(part, places, wanted.budget)
    slow = len(squares) > 2 and states > QUICK_JOINT_STATES
    needed = wanted.exact or wanted.digits or part.has_traps or len(table.throws) == 1
    if slow and not needed:
        with suppress(LimitError):
            return TensorGame(part, places, min(wanted.budget, limits.PATIENT_SECONDS))
    return None


class _JointGame:
    """Each first few finishers are a group of edges, which a game crosses at most once."""

    def __init__(self, table: MoveTable, squares: Sequence[int]) -> None:
        self._joint = JointChain(table, squares, play_on=True)
        self._flows = ExpectedVisits(self._joint.chain("turns"), self._joint.start)

    def finishers(self, play_on: bool, precision: Precision) -> Finishers:
        edges, groups, orders = self._joint.finishes()
        chances = self._flows.crossings(edges, groups, len(orders), precision)
        return dict(zip(orders, chances, strict=True))

    @cached_property
    def _sure(self) -> bool:
        return self._joint.surely_won()

    def nobody(self, precision: Precision) -> Real:
        if self._sure:
            return fmpq(0)
        wins = (
            chance for order, chance in self.finishers(False, precision).items() if not order[1:]
        )
        return fmpq(1) - sum(wins)


class _Tallied:
    """A contest, from the chances of each first few finishers."""

    def __init__(
        self,
        seats: int,
        finishers: Callable[[bool, Precision], Finishers],
        nobody: Callable[[Precision], Real],
    ) -> None:
        self._seats, self._finishers, self._nobody = range(seats), finishers, nobody

    def wins(self, precision: Precision) -> list[Real]:
        found = self._finishers(False, precision)
        return [found.get((seat,), fmpq(0)) for seat in self._seats]

    def nobody(self, precision: Precision) -> Real:
        return self._nobody(precision)

    def places(self, precision: Precision) -> list[Real]:
        table = [[fmpq(0) for _ in self._seats] for _ in self._seats]
        for order, chance in self._finishers(True, precision).items():
            table[order[-1]][len(order) - 1] += chance
        return [chance for row in table for chance in row]

    def orders(self, precision: Precision) -> list[Real]:
        found = self._finishers(True, precision)
        return [found.get(order, fmpq(0)) for order in permutations(self._seats)]
