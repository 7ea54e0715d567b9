"""The front door: a game, and every question that can be put to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any
from warnings import warn

from .basics.display import Displayed
from .basics.errors import InputError
from .queries import absorption, jumps, length, lint, matrix, odds, squares
from .queries.compiled import CompiledGame, accuracy
from .spec.board import Board, Jumps
from .spec.rules import Rules

if TYPE_CHECKING:
    from .simulation import Simulation
    from .verification.verdict import Verdict
    from .verification.verifier import Verifiers


@dataclass(frozen=True)
class Game(Displayed):
    """A board under a set of rules.

    Queries give fractions where those are cheap, and otherwise floats with a proven `.error`.
    `exact=True` demands fractions, `exact=False` skips them, and `digits=50` demands 50 digits.

    >>> game = Game(Board(squares=9, ladders={2: 7}, snakes={8: 3}), Rules(die=2))
    >>> game.length().shortest()
    2
    """

    board: Board
    rules: Rules = field(default_factory=Rules)

    def __post_init__(self) -> None:
        if not (isinstance(self.board, Board) and isinstance(self.rules, Rules)):
            raise InputError(
                "a Game is made of a Board and Rules. For a file or a name, use load()."
            )
        self._compiled  # noqa: B018  Refuses rules that do not fit the board.

    @cached_property
    def _compiled(self) -> CompiledGame:
        return CompiledGame(self.board, self.rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.board, self.rules)

    def replace(self, *, add: Jumps = (), remove: Iterable[int] = (), **rules: object) -> "Game":
        """What if: this game with jumps removed and added, or with other rules.

        >>> game = load("milton-bradley")
        >>> game.replace(remove=[87]).length().mean() < game.length().mean()
        True
        """
        return Game(self.board.with_jumps(add, remove), self.rules.replace(**rules))

    @property
    def declined(self) -> tuple[int, ...]:
        """With `climb="best"`, the reachable feet of the ladders that are not taken."""
        return self._compiled.declined

    def length(
        self,
        unit: str | None = None,
        *,
        players: int | None = None,
        start: int | Iterable[int] | None = None,
        until: str = "first",
        exact: bool | None = None,
        digits: int | None = None,
    ) -> "length.Length":
        """How long the game lasts, in "turns", "rolls" or "rounds".

        The default is turns for one player and rounds for several. `start` is one square, or one
        for each seat. With `until="all"` the game runs until everyone has finished.

        >>> load("milton-bradley").length(players=4).median()
        18
        """
        seats = self._compiled.seats(players, start)
        return length.length(self._compiled, seats, unit, until, accuracy(exact, digits))

    def absorption(
        self,
        *,
        start: int | None = None,
        stop_at: Iterable[int] = (),
        exact: bool | None = None,
        digits: int | None = None,
    ) -> "absorption.Absorption":
        """The chance that one piece ends on the last square, in each trap, or on `stop_at`.

        >>> Game(Board(squares=3, traps=[1]), Rules("simple", die=2)).absorption()
        {1: Fraction(1, 2), 3: Fraction(1, 2)}
        """
        compiled, wanted = self._compiled, accuracy(exact, digits)
        return absorption.absorption(
            compiled, compiled.start(start), compiled.stops(stop_at), wanted
        )

    def odds(
        self,
        players: int | None = None,
        *,
        start: int | Iterable[int] | None = None,
        roll_off: bool = False,
        exact: bool | None = None,
        digits: int | None = None,
    ) -> "odds.Odds":
        """Who wins, among two players or as many as are given. `roll_off` picks who begins.

        >>> load("milton-bradley").odds(players=2).win[0].decimal
        '0.507911593870'
        """
        seats = self._compiled.seats(players, start, usual=2)
        return odds.odds(self._compiled, seats, bool(roll_off), accuracy(exact, digits))

    def squares(
        self,
        *,
        after: int | None = None,
        start: int | None = None,
        exact: bool | None = None,
        digits: int | None = None,
    ) -> "dict[int, squares.Square]":
        """For each square from 0: the turns left, the visits, and the chance of being there.

        >>> load("milton-bradley").squares(after=1)[38].here
        Fraction(1, 6)
        """
        compiled = self._compiled
        return squares.squares(compiled, compiled.start(start), after, accuracy(exact, digits))

    def jumps(
        self, *, start: int | None = None, exact: bool | None = None, digits: int | None = None
    ) -> "dict[int, jumps.Jump]":
        """What each snake and ladder is worth, by the square where it starts.

        >>> load("milton-bradley").jumps()[1].hit
        Fraction(1, 6)
        """
        return jumps.jumps(self._compiled, self._compiled.start(start), accuracy(exact, digits))

    def matrix(
        self, step: str = "turn", *, expand: bool = False, start: int | None = None
    ) -> "matrix.Matrix":
        """One piece's transition matrix, for a "turn" or a "roll". `expand` shows a turn's parts.

        >>> "103>97+" in load("milton-bradley", preset="ular-tangga").matrix(expand=True).states
        True
        """
        return matrix.matrix(self._compiled, self._compiled.start(start), step, bool(expand))

    def check(self) -> list[str]:
        """Warnings of what is legal but probably not meant.

        >>> Game(Board(squares=20, ladders={2: 9}, snakes={9: 4})).check()
        ['Chained jumps: 2 -> 9 -> 4. Under these rules a piece takes both.']
        """
        return lint.warnings(self._compiled)

    def simulate(
        self,
        games: int = 10_000,
        *,
        players: int | None = None,
        start: int | Iterable[int] | None = None,
        seed: int = 0,
    ) -> "Simulation":
        """Games played move by move, by code that shares nothing with the model builder.

        >>> load("milton-bradley").simulate(1000, seed=1).turns.shape
        (1000,)
        """
        from .simulation import simulate

        return simulate(self._compiled, self._compiled.seats(players, start), games, seed)

    def verify(
        self,
        lengths: Any = None,
        *,
        winners: Iterable[int | str] | None = None,
        mean: float | Fraction | str | None = None,
        games: int | str | None = None,
        sd: float | str | None = None,
        unit: str | None = None,
        players: int | str | None = None,
        column: str | None = None,
        alpha: float | str = 0.001,
        seats: Iterable[str] | None = None,
        pattern: str | Iterable[str] | None = None,
        matrix: Any = None,
        diagnose: bool = True,
    ) -> "Verdict":
        """Whether a simulator's output fits this game, and if not, the mistakes that would.

        `lengths` is a list, a mapping of length to count, a Series, a DataFrame, a `Simulation`
        or a file. `winners` are seats, or names in the order of `seats`. In place of those, give
        a `mean` and the number of `games`, or a transition `matrix`.

        >>> game = load("milton-bradley")
        >>> faulty = game.replace(overshoot="win").simulate(50_000).turns
        >>> verdict = game.verify(faulty)
        >>> verdict.ok, verdict.causes[0].name
        (False, 'too high a roll wins')
        """
        from .readers.results.arguments import gather, hints_of
        from .verification.matrices import verify_matrix
        from .verification.verifier import significance

        hints = hints_of(unit, players, column, seats, pattern, games)
        level = significance(alpha)
        if matrix is not None:
            if any(part is not None for part in (lengths, winners, mean, sd)) or any(hints[1:]):
                raise InputError("a matrix is verified alone. Leave out the other results.")
            return verify_matrix(self._compiled, matrix, hints.unit, level, diagnose)
        with gather(lengths, winners, {"mean": mean, "sd": sd}, hints) as evidence:
            return self._verifiers.verdict(evidence, level, diagnose)

    @cached_property
    def _verifiers(self) -> "Verifiers":
        from .verification.verifier import Verifiers

        return Verifiers(self._compiled)


def load(
    source: str | PathLike[str] | Mapping[Any, Any] | None = None,
    *,
    squares: int | None = None,
    add: Jumps = (),
    remove: Iterable[int] = (),
    pick: str | None = None,
    ladders_file: str | PathLike[str] | None = None,
    snakes_file: str | PathLike[str] | None = None,
    **rules: object,
) -> Game:
    """A built-in board by name, a board file in any form, or a dict with a board file's keys.

    Other keywords override its rules. `pick` chooses one of several boards in a file. Warnings say
    how a file was read, and what was passed over. One that gives no size takes `squares`, or 100.

    >>> load("milton-bradley", preset="ular-tangga", die=8).rules
    Rules(die=8)
    >>> load({"squares": 9, "snakes": {8: 3}}).board
    Board(squares=9, snakes={8: 3})
    """
    from .readers.boards.loading import read_board

    if (source, squares, ladders_file, snakes_file) == (None,) * 4 and not add:
        raise InputError("no board is given. Give a built-in board's name, a path or a dict.")
    files = {"ladders_file": ladders_file, "snakes_file": snakes_file}
    read = read_board(
        source, squares=squares, add=add, remove=remove, rules=rules, pick=pick, **files
    )
    for note in read.notes:
        warn(note, stacklevel=2)
    return Game(read.board, read.rules)
