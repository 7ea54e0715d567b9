"""From evidence to a verdict."""

from dataclasses import replace
from fractions import Fraction

from threadpoolctl import threadpool_limits

from ..basics import limits
from ..basics.errors import InputError, quote
from ..basics.numbers import INFINITY
from ..basics.values import as_ratio, whole
from ..queries.length import Length, length
from ..queries.setting import Setting
from ..readers.samples import NOBODY, Evidence
from ..solvers.precision import Demand
from .diagnosis import diagnose
from .profile import Profile, profile
from .replay import Replay
from .statistics import Sample, combined, sharing
from .suspects import Suspects
from .verdict import Cause, Check, Verdict

LEAST_ALPHA = Fraction(1, 10**9)


class Judge:
    """For one game, number of players and unit. It keeps what it solves, for further samples."""

    def __init__(self, setting: Setting, seats: int, unit: str) -> None:
        self._setting, self._seats, self._unit = setting, seats, unit
        self._length = self._law(unit)
        self._expected = profile(setting.moves, seats, unit, limits.LISTED_LENGTHS)
        self._suspects = Suspects(setting, seats, unit, self._expected)

    def _law(self, unit: str) -> Length:
        starts = (self._setting.rules.start,) * self._seats
        return length(self._setting, starts, unit, "first", Demand(exact=False))

    def verdict(self, evidence: Evidence, alpha: float) -> Verdict:
        if evidence.rolls is not None:
            return self._of_log(evidence, alpha)
        sample, notes = Sample(evidence, self._seats), []
        tests = [self._possible(evidence, sample), *sample.tests(self._expected, precise=True)]
        causes: tuple[Cause, ...] = ()
        if combined(tests) <= alpha:
            causes, tried, skipped = diagnose(self._suspects, sample, alpha)
            notes.append(f"{tried:,} mistakes and pairs of mistakes were solved and compared.")
            if skipped:
                notes.append(f"{skipped:,} rarer single mistakes were past the limit on work.")
        found = self._verdict(evidence, sample, tests, alpha, self._expected)
        return replace(found, causes=causes, notes=tuple(notes))

    def _verdict(
        self,
        evidence: Evidence,
        sample: Sample,
        tests: list[Check],
        alpha: float,
        expected: Profile,
    ) -> Verdict:
        detectable, detectable_in = sample.detectable(expected, alpha / sharing(tests))
        return Verdict(
            ok=combined(tests) > alpha,
            pvalue=combined(tests),
            causes=(),
            first_wrong=None,
            tests=tuple(tests),
            detectable=detectable,
            detectable_in=detectable_in,
            games=sample.games,
            unit=self._unit,
            players=self._seats,
            alpha=alpha,
            expected_mean=self._length.mean_if_finished() if expected.finish else INFINITY,
            read_as=evidence.read_as,
            notes=(),
            _lengths=evidence.lengths,
            _expected=expected.shares,
        )

    def _possible(self, evidence: Evidence, sample: Sample) -> Check:
        """An impossible game is proof by itself."""
        pmf, objections = self._expected.pmf, []
        suspect = [n for n in sample.lengths.tolist() if n >= len(pmf) or not pmf[n]]
        exact = self._length._within(Demand(budget=limits.EASY_SECONDS))
        for n in suspect[:3]:
            if n < self._length.shortest() or (n < 10 * len(pmf) and _is_zero(exact, n)):
                where = f" (line {evidence.first_lines[n]})" if n in evidence.first_lines else ""
                objections.append(f"no game can last {n} {self._unit}{where}")
        if sample.summary and sample.summary.mean.high < self._length.shortest():
            objections.append("the mean is below the shortest game")
        if sample.unfinished and self._length._law.sure:
            objections.append(f"every game finishes, but {sample.unfinished:,} did not")
        finding = objections[0] if objections else "no game is impossible"
        return Check("possible", float(not objections), finding)

    def _of_log(self, evidence: Evidence, alpha: float) -> Verdict:
        """One player's lengths are tested too, which shows up throws that are not independent."""
        assert evidence.rolls is not None
        replay = Replay(self._setting.moves, self._seats, evidence.rolls, self._unit != "rolls")
        tests, referee, notes = replay.tests(), replay.referee, []
        judge, won = self, Evidence(evidence.read_as)
        if replay.first_wrong is None and not referee.ended:
            notes.append("The log's last game is not finished.")
        if replay.first_wrong is None and self._seats == 1:
            judge, won.lengths = Judge(self._setting, 1, "rolls"), referee.lengths
        sample = Sample(won, self._seats)
        if referee.ended and sample.finished:
            tests += sample.tests(judge._expected, precise=True)
        found = judge._verdict(won, sample, tests, alpha, judge._expected)
        causes = () if found.ok else replay.causes(self._suspects, alpha)
        return replace(
            found,
            causes=causes,
            first_wrong=replay.first_wrong,
            games=replay.games,
            notes=tuple(notes),
        )


def _is_zero(law: Length, time: int) -> bool:
    try:
        chance = law.pmf(time)
    except InputError:
        return False
    return chance == 0 and chance.error == 0


def judge(setting: Setting, evidence: Evidence, alpha: object) -> Verdict:
    level = as_ratio(alpha)
    if level is None or not LEAST_ALPHA <= level < 1:
        raise InputError(
            f"{quote(alpha)} cannot be alpha. Use a chance from 1e-9 up to 1, such as 0.001."
        )
    highest = max(evidence.winners, default=NOBODY)
    named = evidence.players or (max(highest, 2) if evidence.winners and not _solo(evidence) else 1)
    seats = whole(named, "the number of players", 1, limits.PLAYERS)
    if highest > seats:
        raise InputError(
            f"seat {highest} wins a game, but the number of players is {seats}. Correct --players."
        )
    if seats == 1 and evidence.winners and not evidence.lengths:
        raise InputError("winners alone say nothing about one player. Give lengths, or --players.")
    unit = evidence.unit or ("turns" if seats == 1 else "rounds")
    # Thousands of small matrices: on a busy machine, threads spend most of the time waiting.
    with threadpool_limits(1):
        return Judge(setting, seats, unit).verdict(evidence, float(level))


def _solo(evidence: Evidence) -> bool:
    """Whether a column of winners only ever names seat 1, beside lengths."""
    return max(evidence.winners) <= 1 and bool(evidence.lengths)
