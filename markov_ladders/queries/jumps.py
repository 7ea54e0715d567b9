"""What each snake and ladder is worth."""

from dataclasses import dataclass

import numpy as np

from ..basics import limits
from ..basics.display import BySquare
from ..basics.errors import InputError, LimitError
from ..basics.numbers import INFINITY, Number, evident_sign
from ..basics.progress import track
from ..chain.expected_visits import ExpectedVisits
from ..chain.hitting_time import HittingTime
from ..chain.precision.ladder import (
    AccuracyRequest,
    Precision,
    Real,
    afford,
    decide,
    evaluate,
    evaluate_one,
    sign,
)
from ..chain.weighted import Array, WeightedChain
from ..model.moves import MoveTable
from .compiled import CompiledGame


@dataclass(frozen=True)
class Jump:
    """One jump's figures, for one player."""

    to: int
    uses: Number  # in an average game
    hit: Number  # the chance of ever taking it
    mean_without: Number  # the mean turns, if this jump alone were gone
    effect: int  # 1 if it is proven to lengthen the game, -1 if to shorten it, and otherwise 0


def jumps(compiled: CompiledGame, start: int, wanted: AccuracyRequest) -> dict[int, Jump]:
    """Each jump takes two sparse solves: one that stops at it, and one without it."""
    table, starts = compiled.moves, list(compiled.board.jumps)
    afford(f"weighing {len(starts):,} jumps", len(starts) * (3e-3 + 1e-6 * table.next.size))
    first = table.state(start)
    edges, taken = table.jumps_taken()
    flows, groups = ExpectedVisits(table.turns, first), np.searchsorted(starts, taken)
    own = _Mean(compiled, start)

    def each(precision: Precision) -> Precision:
        return precision.shared(len(starts))

    def hits(precision: Precision) -> list[Real]:
        chains = (_diverted(table, edges[taken == at]) for at in track(starts, "Taking each jump"))
        hittings = (HittingTime(chain, [first], len(chain) + chain.ends - 1) for chain in chains)
        return [hitting.moment(hitting.starts[0], 0, each(precision)) for hitting in hittings]

    def means(precision: Precision) -> list[Real]:
        return [without(at)(each(precision)) for at in track(starts, "Removing each jump")]

    def without(at: int) -> _Mean:
        return _Mean(CompiledGame(compiled.board.with_jumps(remove=[at]), compiled.rules), start)

    uses = evaluate(
        lambda precision: flows.crossings(edges, groups, len(starts), precision), wanted
    )
    chances, others = evaluate(hits, wanted), evaluate(means, wanted)
    mean = evaluate_one(own, AccuracyRequest(exact=False))

    def effect(at: int, use: Number, other: Number) -> int:
        if use == 0 and use.error == 0:
            return 0
        return evident_sign(mean, other) or _sign(own, without(at))

    return BySquare(
        (at, Jump(compiled.board.jumps[at], use, hit, other, effect(at, use, other)))
        for at, use, hit, other in zip(starts, uses, chances, others, strict=True)
    )


def _sign(first: "_Mean", second: "_Mean") -> int:
    """Of the first mean less the second, where their first bounds overlapped."""

    def attempt(precision: Precision) -> int | None:
        values = first(precision), second(precision)
        return 0 if values[0] is values[1] is INFINITY else sign(*values)

    try:
        return decide(attempt, limits.PATIENT_SECONDS)
    except LimitError:
        return 0


def _diverted(table: MoveTable, edges: Array) -> WeightedChain:
    """The chain in which these edges lead to one more end."""
    chain = table.turns
    following = chain.next.copy()
    following.ravel()[edges] = len(chain) + chain.ends
    return WeightedChain(following, chain.ticks, chain.weights, chain.ends + 1)


class _Mean:
    """A game's mean turns, at any level."""

    def __init__(self, compiled: CompiledGame, start: int) -> None:
        self._hitting = None
        try:
            table = compiled.moves
        except LimitError:
            raise
        except InputError:  # No choice of ladders gives a finite mean.
            return
        self._hitting = HittingTime(table.turns, [table.state(start)], table.goal)

    def __call__(self, precision: Precision) -> Real:
        hitting = self._hitting
        if hitting is None or not hitting.sure[hitting.starts[0]]:
            return INFINITY
        return hitting.moment(hitting.starts[0], 1, precision)
