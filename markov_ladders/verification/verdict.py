"""What a verification finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..basics.display import Displayed
from ..basics.numbers import Number
from ..solvers.chain import Array


@dataclass(frozen=True)
class Check:
    """One test. A right simulator gives a p-value this small with at most that chance."""

    name: str
    pvalue: float
    finding: str


@dataclass(frozen=True)
class Cause:
    """A mistake, the mean of the game that makes it, and how well the sample fits that game."""

    name: str
    mean: float
    pvalue: float


@dataclass(frozen=True)
class WrongLine:
    """The first line of a log that breaks the rules."""

    line: int
    message: str


@dataclass(frozen=True, eq=False)
class Verdict(Displayed):
    """It is true if the sample is consistent with the game, so that it can be asserted as it is."""

    ok: bool
    pvalue: float  # of all the tests together
    causes: tuple[Cause, ...]  # best first; empty on a pass, or if none fits
    first_wrong: WrongLine | None
    tests: tuple[Check, ...]
    detectable: float | None  # the least error that would be caught nine times in ten
    detectable_in: str  # "mean", or for a sample of winners alone, "win"
    games: int
    unit: str
    players: int
    alpha: float
    expected_mean: Number = field(repr=False)  # of finished games
    read_as: str = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    _lengths: Mapping[float, int] = field(repr=False)
    _expected: Array = field(repr=False)

    def __bool__(self) -> bool:
        return self.ok
