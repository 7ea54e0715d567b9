"""Which die to throw and which ladders to climb, for the fewest expected turns."""

from functools import cached_property

import numpy as np

from ..basics.errors import InputError
from ..chain.policy import BestPolicy, DecisionProcess
from ..chain.weighted import Array
from ..spec.board import Board
from ..spec.rules import Rules
from .graph import AGAIN, MAY_MOVE, STAGE, States
from .moves import MoveTable, Policy, state_keys


def has_choices(board: Board, rules: Rules) -> bool:
    return len(rules.dice) > 1 or (rules.climb == "best" and bool(board.ladders))


class Choices:
    """An action is one option of one state. `deciding` are the states that have several."""

    def __init__(self, board: Board, rules: Rules) -> None:
        self.table = table = MoveTable(board, rules)
        chain, option = table.turns, table.edges.option
        firsts = np.flatnonzero(
            (np.diff(chain.source, prepend=-1) | np.diff(option, prepend=0)) != 0
        )
        offsets = np.append(firsts, len(option)).astype(np.int32)
        self.process = DecisionProcess(
            chain.source[firsts], offsets, chain.target, chain.weight, chain.ticks, chain.absorbing
        )
        self.best = BestPolicy(self.process)
        self.deciding = np.flatnonzero(np.bincount(self.process.owner) > 1)
        self.options = self.best.actions - self.process.first_action
        if not self.best.is_proper[table.state(rules.start)]:
            rule, remedy = 'climb = "best"', 'Use climb = "always".'
            if len(rules.dice) > 1:
                rule, remedy = "choose_die", "Use one die."
            raise InputError(
                f"{rule} looks for the fewest expected turns, but here every choice may leave the "
                f"game unfinished, so every mean is infinite. {remedy}"
            )

    @cached_property
    def policy(self) -> Policy | None:
        keys = state_keys(self.table.states, self.table.board, self.table.rules)[self.deciding]
        order = np.argsort(keys)
        return Policy(keys[order], self.options[self.deciding][order]) if len(keys) else None

    def option(
        self, square: Array, shields_used: Array, streak: Array, origin: Array, again: Array | None
    ) -> Array:
        """Which die to throw. With `again`, it is for pieces at a ladder's foot, and 1 declines."""
        rules, none = self.table.rules, np.zeros_like(square)
        stage = none if again is None else STAGE | MAY_MOVE | AGAIN * again
        undoes = bool(rules.streak_limit) and rules.streak_penalty == "undo"
        states = States(
            square, shields_used, none, stage, streak * bool(rules.streak_limit), origin * undoes
        )
        return self.policy.of(state_keys(states, self.table.board, rules)) if self.policy else none

    def _feet(self, states: Array, option: int) -> set[int]:
        at_feet = states[(self.table.states.stage[states] != 0) & (self.options[states] == option)]
        return set(self.table.squares[at_feet].tolist())

    @cached_property
    def never_climbed(self) -> set[int]:
        return self._feet(self.deciding, 1) - self._feet(self.deciding, 0)

    @property
    def depends_on_the_square_alone(self) -> bool:
        return self.never_climbed == self._feet(self.deciding, 1)

    def reached(self, square: int) -> Array:
        """The deciding states that a piece from this square can meet."""
        chain = self.process.chain(self.best.actions)
        return self.deciding[chain.reachable([self.table.state(square)])[self.deciding]]

    def declined(self, square: int) -> tuple[int, ...]:
        """The feet of the ladders that such a piece may decline."""
        return tuple(sorted(self._feet(self.reached(square), 1)))
