"""What each snake and ladder is worth."""

from dataclasses import dataclass

import numpy as np

from ..basics import limits
from ..basics.display import BySquare
from ..basics.errors import InputError, LimitError
from ..basics.numbers import INFINITY, Number, evident_sign
from ..basics.progress import track
from ..model.moves import MoveTable
from ..solvers.chain import Array, Chain
from ..solvers.course import Course
from ..solvers.flows import Flows
from ..solvers.precision import Demand, Level, Real, afford, decide, settle, settle_one, sign
from .setting import Setting


@dataclass(frozen=True)
class Jump:
    """One jump's figures, for one player."""

    to: int
    uses: Number  # in an average game
    hit: Number  # the chance of ever taking it
    mean_without: Number  # the mean turns, if this jump alone were gone
    effect: int  # 1 if it is proven to lengthen the game, -1 if to shorten it, and otherwise 0


def jumps(setting: Setting, start: int, wanted: Demand) -> dict[int, Jump]:
    """Each jump takes two sparse solves: one that stops at it, and one without it."""
    table, starts = setting.moves, list(setting.board.jumps)
    afford(f"weighing {len(starts):,} jumps", len(starts) * (3e-3 + 1e-6 * table.next.size))
    first = table.state(start)
    edges, taken = table.jumps_taken()
    flows, groups = Flows(table.turns, first), np.searchsorted(starts, taken)
    own = _Mean(setting, start)

    def each(level: Level) -> Level:
        return level.shared(len(starts))

    def hits(level: Level) -> list[Real]:
        chains = (_diverted(table, edges[taken == at]) for at in track(starts, "Taking each jump"))
        courses = (Course(chain, [first], len(chain) + chain.ends - 1) for chain in chains)
        return [course.moment(course.starts[0], 0, each(level)) for course in courses]

    def means(level: Level) -> list[Real]:
        return [without(at)(each(level)) for at in track(starts, "Removing each jump")]

    def without(at: int) -> _Mean:
        return _Mean(Setting(setting.board.with_jumps(remove=[at]), setting.rules), start)

    uses = settle(lambda level: flows.crossings(edges, groups, len(starts), level), wanted)
    chances, others = settle(hits, wanted), settle(means, wanted)
    mean = settle_one(own, Demand(exact=False))

    def effect(at: int, use: Number, other: Number) -> int:
        if use == 0 and use.error == 0:
            return 0
        return evident_sign(mean, other) or _sign(own, without(at))

    return BySquare(
        (at, Jump(setting.board.jumps[at], use, hit, other, effect(at, use, other)))
        for at, use, hit, other in zip(starts, uses, chances, others, strict=True)
    )


def _sign(first: "_Mean", second: "_Mean") -> int:
    """Of the first mean less the second, where their first bounds overlapped."""

    def attempt(level: Level) -> int | None:
        values = first(level), second(level)
        return 0 if values[0] is values[1] is INFINITY else sign(*values)

    try:
        return decide(attempt, limits.PATIENT_SECONDS)
    except LimitError:
        return 0


def _diverted(table: MoveTable, edges: Array) -> Chain:
    """The chain in which these edges lead to one more end."""
    chain = table.turns
    following = chain.next.copy()
    following.ravel()[edges] = len(chain) + chain.ends
    return Chain(following, chain.ticks, chain.weights, chain.ends + 1)


class _Mean:
    """A game's mean turns, at any level."""

    def __init__(self, setting: Setting, start: int) -> None:
        self._course = None
        try:
            table = setting.moves
        except LimitError:
            raise
        except InputError:  # No choice of ladders gives a finite mean.
            return
        self._course = Course(table.turns, [table.state(start)], table.goal)

    def __call__(self, level: Level) -> Real:
        course = self._course
        if course is None or not course.sure[course.starts[0]]:
            return INFINITY
        return course.moment(course.starts[0], 1, level)
