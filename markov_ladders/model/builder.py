"""The rules, turned into a graph.

Throws and plain jumps are worked out for all the squares at once. Every other arrival is given to
`Arrivals` one by one, and becomes a stage unless its one outcome needs no tag.
"""

import math
from collections.abc import Collection

import numpy as np

from ..basics import limits
from ..basics.errors import LimitError
from ..chain.weighted import Array, Mask, integers, offsets_of
from ..spec.board import Board
from ..spec.rules import Rules
from .arrivals import NOWHERE, Arrival, Arrivals, Branch, Rest
from .graph import (
    AGAIN,
    BOUNCE,
    EARNS,
    ENDS_ROLL,
    ENDS_TURN,
    LADDER,
    MAY_MOVE,
    RESTS,
    SNAKE,
    STAGE,
    Edges,
    Graph,
    States,
)
from .landings import Landings, landings

_JUMP_TAGS = {"ladder": LADDER, "snake": SNAKE}


def check_size(states: int, throws: int) -> None:
    if states * throws > limits.MOVES:
        raise LimitError(
            f"this game has {states:,} states or more, with {throws:,} throws from each. "
            f"The limit is {limits.MOVES:,} moves in all. Use fewer squares or faces."
        )


def build(
    board: Board,
    rules: Rules,
    stops: Collection[int] = (),
    staged: Collection[int] = (),
    given: Landings | None = None,
) -> Graph:
    """Every arrival on a `staged` square is a stage. `given` replaces the landings of the rules.

    The state about to roll from square s, with u shields used, is number u * (squares + 1) + s.
    """
    check_size((board.squares + 1) * (rules.shields + 1), len(rules.throws))
    return _Builder(board, rules, stops, staged).graph(given or landings(board.squares, rules))


class _Builder:
    def __init__(
        self, board: Board, rules: Rules, stops: Collection[int], staged: Collection[int]
    ) -> None:
        self._board, self._rules, self._staged = board, rules, frozenset(staged)
        self._arrivals, self._stops = Arrivals(board, rules, stops), stops
        self._size = board.squares + 1
        self._rolling = self._size * (rules.shields + 1)
        self._ends = (board.squares, *sorted({*board.may_trap, *stops} - {board.squares}))
        self._end_index = {square: index for index, square in enumerate(self._ends)}
        self._causes: dict[object, int] = {throw: at for at, throw in enumerate(rules.throws)}
        self._numbers: dict[tuple[int, ...], int] = {}  # of the further states, by their fields
        self._waiting: list[Arrival | Rest] = []

    def graph(self, landed: Landings) -> Graph:
        throws = self._throws(landed)
        further: list[list[tuple[int, ...]]] = []
        for state in self._waiting:  # The list grows as new states are met.
            further.append(self._edges_from(state))
            check_size(self._rolling + len(self._waiting), len(self._rules.throws))
        degree = np.full(self._rolling + len(further), len(self._rules.throws), dtype=np.int32)
        degree[self._rolling :] = list(map(len, further))
        return Graph(
            self._states(),
            offsets_of(degree),
            _joined(throws, further),
            self._ends,
            list(self._causes),
        )

    def _states(self) -> States:
        used, square = np.divmod(np.arange(self._rolling, dtype=np.int32), self._size)
        none = np.zeros(self._rolling, dtype=np.int8)
        fields = [square, used.astype(np.int8), none, none]
        if self._numbers:
            further = np.array(list(self._numbers)).T
            fields = [
                np.append(own, more.astype(own.dtype))
                for own, more in zip(fields, further, strict=True)
            ]
        zero = np.broadcast_to(np.int8(0), len(fields[0]))
        return States(*fields, streak=zero, origin=zero)  # type: ignore[misc]

    def _eventful(self) -> Mask:
        """The squares on which an arrival is more than a rest or a sure jump."""
        board, rules, eventful = self._board, self._rules, np.zeros(self._size, dtype=bool)
        eventful[[board.squares, *board.cards, *self._stops, *self._staged]] = True
        if rules.ladder_chance != 1 or rules.climb == "best":
            eventful[list(board.ladders)] = True
        if rules.snake_chance != 1 or rules.shields:
            eventful[list(board.snakes)] = True
        return eventful

    def _after_sure_jumps(self, eventful: Mask) -> Array:
        """Where a piece that lands on each square is carried."""
        squares = np.arange(self._size, dtype=np.int32)
        destination = squares.copy()
        for jumps in (self._board.ladders, self._board.snakes):
            destination[np.fromiter(jumps, np.int32)] = np.fromiter(jumps.values(), np.int32)
        destination[eventful] = squares[eventful]
        while (
            self._rules.chain_jumps and (destination != (further := destination[destination])).any()
        ):
            destination = further
        return destination

    def _throws(self, landed: Landings) -> Edges:
        rules, eventful = self._rules, self._eventful()
        earns = np.array([throw.again for throw in rules.throws])
        square = self._after_sure_jumps(eventful)[landed.square]
        np.copyto(square, landed.square, where=~landed.may_move)
        still = np.nonzero(landed.square == NOWHERE)
        jumped = square != landed.square
        square[still], jumped[still] = still[0], False
        again = earns & ~jumped if rules.jump_ends_turn else np.broadcast_to(earns, square.shape)
        tags = np.where(again, np.uint8(ENDS_ROLL | RESTS), np.uint8(ENDS_ROLL | RESTS | ENDS_TURN))
        tags[still] &= ~np.uint8(RESTS)
        of_the_throw = landed.bounces * np.uint8(BOUNCE) | earns * np.uint8(EARNS)

        arrives = eventful[square]
        arrives[still] = False
        at = np.nonzero(arrives)
        may_move = landed.may_move[at] & (rules.chain_jumps | ~jumped[at])
        keys, which = np.unique(4 * square[at] + 2 * may_move + again[at], return_inverse=True)
        targets, all_tags = [], []
        for used in range(rules.shields + 1):
            arrivals = (
                Arrival(key // 4, bool(key & 2), bool(key & 1), used) for key in keys.tolist()
            )
            found = np.array(list(map(self._edge_to, arrivals)), dtype=np.int32).reshape(-1, 2)
            targets.append(square + np.int32(used * self._size))
            all_tags.append(tags.copy())
            targets[-1][at], all_tags[-1][at] = found[which].T
            all_tags[-1] |= of_the_throw
        weights = integers([throw.weight for throw in rules.throws])
        columns = integers(range(len(weights))), integers([throw.die for throw in rules.throws])
        weight, cause, option = (np.tile(row, self._rolling) for row in (weights, *columns))
        return Edges(
            np.concatenate(targets).ravel(), weight, np.concatenate(all_tags).ravel(), cause, option
        )

    def _edge_to(self, place: Arrival | Rest) -> tuple[int, int]:
        """The target and the tags of an edge that leads to an arrival or a rest."""
        if isinstance(place, Arrival):
            options = [] if place.square in self._staged else self._arrivals.options(place)
            if len(options) == 1 == len(options[0]) and isinstance(options[0][0].to, Rest):
                return self._edge_to(options[0][0].to)
            stage = STAGE | MAY_MOVE * place.may_move | AGAIN * place.again
            return self._number(place, (place.square, place.shields_used, 0, stage)), 0
        tags = ENDS_ROLL | RESTS | ENDS_TURN * (place.is_end or not place.again)
        return self._resting(place), tags

    def _resting(self, rest: Rest) -> int:
        if rest.is_end:
            return -1 - self._end_index[rest.square]
        if rest.misses:
            return self._number(rest, (rest.square, rest.shields_used, rest.misses, 0))
        return rest.shields_used * self._size + rest.square

    def _number(self, place: Arrival | Rest, fields: tuple[int, ...]) -> int:
        if fields not in self._numbers:
            self._numbers[fields] = self._rolling + len(self._waiting)
            self._waiting.append(place)
        return self._numbers[fields]

    def _cause(self, cause: object) -> int:
        return self._causes.setdefault(cause, len(self._causes))

    def _edges_from(self, place: Arrival | Rest) -> list[tuple[int, ...]]:
        if isinstance(place, Rest):
            later = self._resting(place._replace(misses=place.misses - 1))
            return [(later, 1, ENDS_TURN, self._cause("miss"), 0)]
        options = enumerate(self._arrivals.options(place))
        return [edge for option, branches in options for edge in self._branches(branches, option)]

    def _branches(self, branches: list[Branch], option: int) -> list[tuple[int, ...]]:
        scale = math.lcm(*(branch.chance.denominator for branch in branches))
        edges: list[tuple[int, ...]] = []
        for branch in branches:
            target, tags = self._edge_to(branch.to)
            tags |= _JUMP_TAGS.get(str(branch.event), 0) | BOUNCE * branch.bounces
            edges.append(
                (target, int(branch.chance * scale), tags, self._cause(branch.event), option)
            )
        return edges


def _joined(throws: Edges, further: list[list[tuple[int, ...]]]) -> Edges:
    if not further:
        return throws
    target, weight, tags, cause, option = zip(
        *(edge for row in further for edge in row), strict=True
    )
    more = Edges(
        np.array(target, np.int32),
        integers(weight),
        np.array(tags, np.uint8),
        integers(cause),
        integers(option),
    )
    return Edges(*(np.append(own, added) for own, added in zip(throws, more, strict=True)))
