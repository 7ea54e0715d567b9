"""What becomes of a piece that arrives on a square: its jump, or the effect that it draws."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any, NamedTuple

from ..spec.board import Board
from ..spec.effects import NOTHING, Effect
from ..spec.rules import Rules

NOWHERE = -1  # the landing of a piece that does not move
SURE = Fraction(1)


class Arrival(NamedTuple):
    square: int
    may_move: bool  # whether a jump or a moving effect counts here
    again: bool  # whether the roll has earned another, so far
    shields_used: int


class Rest(NamedTuple):
    """The roll is over. If `is_end`, so is the piece's game."""

    square: int
    again: bool = False
    shields_used: int = 0
    misses: int = 0
    is_end: bool = False


class Branch(NamedTuple):
    """`event` is an effect, or "ladder", "snake", "failed", "shield", "declined" or "end"."""

    chance: Fraction
    to: Arrival | Rest
    event: Effect | str
    bounces: bool = False


def overshoot(target: Any, last: int, rule: str | int) -> Any:
    """Where a piece lands that is sent past the last square. `target` may be an array.

    >>> [overshoot(103, 100, rule) for rule in ("bounce", "stay", "win", "wrap", 50)]
    [97, -1, 100, 3, 50]
    """
    if rule == "bounce":
        return last - abs(last - target % (2 * last))
    if rule == "wrap":
        return (target - 1) % last + 1
    return NOWHERE if rule == "stay" else last if rule == "win" else rule


class Arrivals:
    """A piece's game ends on the last square, and on any of the `stops`."""

    def __init__(self, board: Board, rules: Rules, stops: Collection[int] = ()) -> None:
        self._board, self._rules, self._ends = board, rules, {board.squares, *stops}

    def options(self, arrival: Arrival) -> list[list[Branch]]:
        """What may happen next. There are two options where a ladder may be declined."""
        if arrival.square in self._ends:
            return [[Branch(SURE, Rest(arrival.square, is_end=True), "end")]]
        if not (arrival.may_move and arrival.square in self._board.jumps):
            return [self._drawn(arrival)]
        if arrival.square in self._board.ladders and self._rules.climb == "best":
            return [self._jumped(arrival), [self._staying(arrival, SURE, "declined")]]
        return [self._jumped(arrival)]

    def _jumped(self, arrival: Arrival) -> list[Branch]:
        rules, end = self._rules, self._board.jumps[arrival.square]
        kind = "ladder" if end > arrival.square else "snake"
        chance = rules.ladder_chance if kind == "ladder" else rules.snake_chance
        if kind == "snake" and arrival.shields_used < rules.shields:
            shielded = arrival._replace(shields_used=arrival.shields_used + 1)
            works = self._staying(shielded, chance, "shield")
        else:
            again = arrival.again and not rules.jump_ends_turn
            works = Branch(
                chance, Arrival(end, rules.chain_jumps, again, arrival.shields_used), kind
            )
        if chance == 1:
            return [works]
        return [
            branch
            for branch in (works, self._staying(arrival, 1 - chance, "failed"))
            if branch.chance
        ]

    def _staying(self, arrival: Arrival, chance: Fraction, event: str) -> Branch:
        """On the start of a jump that is not taken, which may be a trap or miss a turn too."""
        [drawn] = self._drawn(arrival._replace(may_move=False))
        return Branch(chance, drawn.to, event)

    def _drawn(self, arrival: Arrival) -> list[Branch]:
        card = self._board.cards.get(arrival.square, NOTHING)
        return [
            self._affected(arrival, single, chance / len(singles))
            for effect, chance in card.items()
            for singles in [effect.singly()]
            for single in singles
        ]

    def _affected(self, arrival: Arrival, effect: Effect, chance: Fraction) -> Branch:
        rules, last, outcome = self._rules, self._board.squares, effect.outcome
        square, _, again, used = arrival
        if outcome.moves and arrival.may_move:
            target = max(square + outcome.steps, 0) if outcome.to is None else outcome.to
            bounces = target > last and rules.overshoot == "bounce"
            landing = overshoot(target, last, rules.overshoot) if target > last else target
            may_move = rules.chain_jumps and (rules.jump_after_bounce or not bounces)
            if landing != NOWHERE:
                return Branch(chance, Arrival(landing, may_move, again, used), effect, bounces)
        again = (again or outcome.again) and not outcome.misses
        rest = Rest(square, again, used, outcome.misses, outcome.trapped)
        return Branch(chance, rest, Effect("nothing") if outcome.moves else effect)
