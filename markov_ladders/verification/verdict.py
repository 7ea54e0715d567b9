"""What a verification finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..basics.display import Plottable, Result
from ..basics.errors import InputError
from ..basics.numbers import Number
from ..queries.compiled import Subject


@dataclass(frozen=True)
class Check:
    """One test. A right simulator gives a p-value this small with at most that chance."""

    name: str
    pvalue: float
    finding: str


def check(name: str, pvalue: float, finding: str) -> Check:
    """A statistical test. A p-value of 0 is kept for what is impossible."""
    return Check(name, min(max(float(pvalue), 1e-300), 1.0), finding)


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


@dataclass(frozen=True)
class WrongEntry:
    """An entry of a transition matrix that is not the game's. States are named as `matrix` does."""

    source: str
    target: str
    given: float
    right: Number


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Plottable):
    """It is true if the sample is consistent with the game, so that it can be asserted as it is."""

    subject: Subject
    ok: bool
    pvalue: float  # of all the tests together
    tests: tuple[Check, ...]
    games: int
    unit: str
    players: int
    alpha: float
    expected_mean: Number  # of finished games
    read_as: str
    evidence: str  # "lengths", "summary", "winners", "log" or "matrix"
    causes: tuple[Cause, ...] = ()  # best first; empty on a pass, or if none fits
    conclusive: bool = False  # whether the evidence singles out the first cause
    diagnosed: bool = False  # whether a cause was looked for
    first_wrong: WrongLine | None = None
    wrong: tuple[WrongEntry, ...] = ()
    detectable: float | None = None  # the least error that would be caught nine times in ten
    detectable_in: str = "mean"  # or for a sample of winners alone, "win"
    notes: tuple[str, ...] = ()
    lengths: Mapping[float, int] = field(default_factory=dict)  # how many games had each
    expected_shares: Sequence[float] = ()  # of finished games, for each length from 0
    file: str = ""

    def __bool__(self) -> bool:
        return self.ok

    @property
    def diagnosis(self) -> str:
        """The finding in a few words."""
        if self.ok:
            return "no test finds a fault"
        found = (
            [f"line {self.first_wrong.line}: {self.first_wrong.message}"]
            if self.first_wrong
            else []
        )
        if self.conclusive:
            found.append(self.causes[0].name)
        elif self.causes:
            found.append(f"no cause is singled out, but perhaps {self.causes[0].name}")
        worst = min(self.tests, key=lambda test: test.pvalue)
        return "; ".join(found or [f"{worst.name}: {worst.finding}"])

    def __repr__(self) -> str:
        """pytest shows this when `assert verdict.ok` fails, and cuts it at 240 characters."""
        outcome = "consistent" if self.ok else "inconsistent"
        return f"<Verdict: {outcome} (p-value {self.pvalue:.2g}): {self.diagnosis}>"


@dataclass(frozen=True, eq=False)
class Verdicts(Result):
    """For each of several files, its `Verdict`, or the `InputError` that it raised."""

    subject: Subject
    results: Sequence[tuple[str, Verdict | InputError]]

    def __bool__(self) -> bool:
        return all(isinstance(found, Verdict) and found.ok for _, found in self.results)
