"""Who wins, and in what order."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations, product
from typing import Any

from ..basics.display import Displayed
from ..basics.errors import InputError
from ..basics.numbers import Number
from ..chain.precision.ladder import AccuracyRequest, Precision, Real, evaluate
from .compiled import CompiledGame
from .multiplayer import Multiplayer, multiplayer


@dataclass(frozen=True, eq=False)
class Odds(Displayed):
    """The chances of each seat. Each attribute is worked out when it is first used.

    >>> from markov_ladders import Board, Game, Rules
    >>> odds = Game(Board(squares=2), Rules("classic", die=2)).odds(players=2)
    >>> odds.win, odds.orders[2, 1]
    ((Fraction(2, 3), Fraction(1, 3)), Fraction(1, 3))
    """

    start: tuple[int, ...]
    roll_off: bool
    _games: tuple[Multiplayer, ...] = field(repr=False)  # for each seat that may roll first
    _request: AccuracyRequest = field(repr=False)

    @cached_property
    def win(self) -> tuple[Number, ...]:
        """Each seat's chance of finishing first."""
        return tuple(self._mixed("wins", range(len(self.start)), self._turned))

    @cached_property
    def nobody(self) -> Number:
        """The chance that no player ever finishes."""

        def compute(precision: Precision) -> list[Real]:
            return [sum(game.nobody(precision) for game in self._games) / len(self._games)]

        return evaluate(compute, self._request)[0]

    @cached_property
    def places(self) -> tuple[tuple[Number, ...], ...]:
        """`places[0][1]` is the chance that seat 1 comes second, when the others play on."""
        count = len(self.start)
        cells = list(product(range(count), repeat=2))
        flat = self._mixed("places", cells, lambda it, by: (self._turned(it[0], by), it[1]))
        return tuple(tuple(flat[at : at + count]) for at in range(0, len(flat), count))

    @cached_property
    def orders(self) -> dict[tuple[int, ...], Number]:
        """`orders[2, 1, 3]` is the chance that seat 2 finishes first, then seat 1, then seat 3."""
        orders = list(permutations(range(len(self.start))))
        chances = self._mixed(
            "orders", orders, lambda order, by: tuple(self._turned(it, by) for it in order)
        )
        named = (tuple(seat + 1 for seat in order) for order in orders)
        return dict(zip(named, chances, strict=True))

    def _turned(self, seat: int, first: int) -> int:
        """Where a seat comes in the playing order."""
        return (seat - first) % len(self.start)

    def _mixed(
        self,
        question: str,
        events: Sequence[Hashable],
        turned: Callable[[Any, int], Hashable],
    ) -> list[Number]:
        """The chance of each event, by a method of `Multiplayer`, averaged over who rolls first."""

        def compute(precision: Precision) -> list[Real]:
            each = precision.shared(len(set(self._games)))
            answers = {
                game: dict(zip(events, getattr(game, question)(each), strict=True))
                for game in set(self._games)
            }
            if not self.roll_off:
                return list(answers[self._games[0]].values())
            return [
                sum(answers[game][turned(event, first)] for first, game in enumerate(self._games))
                / len(self._games)
                for event in events
            ]

        return evaluate(compute, self._request)


def odds(
    compiled: CompiledGame, squares: tuple[int, ...], roll_off: bool, wanted: AccuracyRequest
) -> Odds:
    """The roll-off treats all chairs alike, so each is as likely as another to begin."""
    if roll_off and squares[1:] and len({throw.total for throw in compiled.moves.throws}) == 1:
        raise InputError("this die always ties, so a roll-off never ends. Leave out the roll-off.")
    seatings = [squares[k:] + squares[:k] for k in range(len(squares) if roll_off else 1)]
    each = replace(wanted, budget=wanted.budget / len(set(seatings)))
    games = {seating: multiplayer(compiled.moves, seating, each) for seating in set(seatings)}
    return Odds(squares, roll_off, tuple(games[seating] for seating in seatings), wanted)
