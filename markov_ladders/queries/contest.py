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
from ..model.joint import Joint, arena, joint_size
from ..model.moves import MoveTable
from ..solvers.coupled import CrowdGame, Finishers, Rounds
from ..solvers.course import Course
from ..solvers.flows import Flows
from ..solvers.law import Law
from ..solvers.precision import Demand, Level, Real
from ..solvers.race import Race
from ..solvers.race_law import RaceLaw
from ..solvers.timeline import Timeline

QUICK_JOINT_STATES = 30_000  # past this, a tensor of three or more players is the quicker

_latest: WeakKeyDictionary[MoveTable, tuple[object, Timeline]] = WeakKeyDictionary()


class Contest(Protocol):
    """Places are seat by place, flattened. Orders follow `itertools.permutations`."""

    def wins(self, level: Level) -> list[Real]: ...
    def nobody(self, level: Level) -> Real: ...
    def places(self, level: Level) -> list[Real]: ...
    def orders(self, level: Level) -> list[Real]: ...


def contest(table: MoveTable, squares: Sequence[int], wanted: Demand) -> Contest:
    """The game in which the seats begin on these squares, and seat 1 rolls first."""
    if not _interact(table, squares):
        return _race(table, squares, "turns")
    game = _crowd(table, squares, wanted) or _JointGame(table, squares)
    return _Tallied(len(squares), game.finishers, game.nobody)


def length_law(
    table: MoveTable, squares: Sequence[int], unit: str, until: str, wanted: Demand
) -> Law:
    """The law of that game's length."""
    seats, last = len(squares), until == "all"
    if seats == 1:
        return RaceLaw(_race(table, squares, unit))
    if last and unit != "rounds":
        raise InputError(f"the time until all have finished is counted in rounds, not in {unit}.")
    if unit == "rolls" and table.rolls is table.turns and not table.board.traps:
        unit = "turns"
    if unit != "rolls" and not _interact(table, squares):
        return RaceLaw(_race(table, squares, unit), last, each=unit == "turns")
    if unit != "rolls" and not last and (crowd := _crowd(table, squares, wanted)):
        in_rounds = Rounds(crowd, seats, partial(crowd.moment, stride=seats))
        return crowd if unit == "turns" else in_rounds
    joint = Joint(table, squares, play_on=last)

    def law(clock: str) -> Law:
        course = Course(joint.chain(clock), [joint.start], joint.goal)
        return RaceLaw(Race(Timeline(course), course.starts))

    return Rounds(law("turns"), seats, law(unit).moment) if unit == "rounds" else law(unit)


def _interact(table: MoveTable, squares: Sequence[int]) -> bool:
    return table.rules.capture and len(squares) > 1


def _race(table: MoveTable, squares: Sequence[int], unit: str) -> Race:
    """Questions in a row about the same squares share their solves and their steps."""
    chain, origins = table.chain(unit), sorted({table.state(square) for square in squares})
    key, timeline = _latest.get(table, (None, None))
    if timeline is None or key != (chain, origins):
        timeline = Timeline(Course(chain, origins, table.goal))
        _latest[table] = (chain, origins), timeline
    starts = dict(zip(origins, timeline.course.starts, strict=True))
    return Race(timeline, [starts[table.state(square)] for square in squares])


def _crowd(table: MoveTable, squares: Sequence[int], wanted: Demand) -> CrowdGame | None:
    """The game as a tensor, if the joint chain is too large, or is slow and not needed."""
    part, places, _ = arena(table, squares)
    states = joint_size(part, len(squares))
    if states > limits.JOINT_STATES:
        return CrowdGame(part, places, wanted.budget)
    slow = len(squares) > 2 and states > QUICK_JOINT_STATES
    needed = wanted.exact or wanted.digits or part.perilous or len(table.throws) == 1
    if slow and not needed:
        with suppress(LimitError):
            return CrowdGame(part, places, min(wanted.budget, limits.PATIENT_SECONDS))
    return None


class _JointGame:
    """Each first few finishers are a group of edges, which a game crosses at most once."""

    def __init__(self, table: MoveTable, squares: Sequence[int]) -> None:
        self._joint = Joint(table, squares, play_on=True)
        self._flows = Flows(self._joint.chain("turns"), self._joint.start)

    def finishers(self, play_on: bool, level: Level) -> Finishers:
        edges, groups, orders = self._joint.finishes()
        chances = self._flows.crossings(edges, groups, len(orders), level)
        return dict(zip(orders, chances, strict=True))

    @cached_property
    def _sure(self) -> bool:
        return self._joint.surely_won()

    def nobody(self, level: Level) -> Real:
        if self._sure:
            return fmpq(0)
        wins = (chance for order, chance in self.finishers(False, level).items() if not order[1:])
        return fmpq(1) - sum(wins)


class _Tallied:
    """A contest, from the chances of each first few finishers."""

    def __init__(
        self,
        seats: int,
        finishers: Callable[[bool, Level], Finishers],
        nobody: Callable[[Level], Real],
    ) -> None:
        self._seats, self._finishers, self._nobody = range(seats), finishers, nobody

    def wins(self, level: Level) -> list[Real]:
        found = self._finishers(False, level)
        return [found.get((seat,), fmpq(0)) for seat in self._seats]

    def nobody(self, level: Level) -> Real:
        return self._nobody(level)

    def places(self, level: Level) -> list[Real]:
        table = [[fmpq(0) for _ in self._seats] for _ in self._seats]
        for order, chance in self._finishers(True, level).items():
            table[order[-1]][len(order) - 1] += chance
        return [chance for row in table for chance in row]

    def orders(self, level: Level) -> list[Real]:
        found = self._finishers(True, level)
        return [found.get(order, fmpq(0)) for order in permutations(self._seats)]
