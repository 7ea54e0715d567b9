"""The tests of a sample against a profile, and its likelihood.

Which tests run depends on the kind of sample and never on its values. Each p-value is valid alone,
so the smallest, times their number, is valid for all (Bonferroni). That bound is nearly tight here,
so it is doubled: whoever counts false alarms over many seeds should see them stay under alpha.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import ndtri, xlogy

from ..readers.samples import NOBODY, Evidence
from ..solvers.chain import Array
from ..solvers.sketch import FLOOR
from .evidence import Summary
from .profile import Profile
from .tails import Total, binomial, chernoff
from .verdict import Check

SMALLEST = 1e-300  # a p-value of 0 is kept for what is impossible
PROOFS = ("possible", "replay")  # tests that never raise a false alarm, and so share no alpha
CUTS = np.concatenate(
    [4.0 ** -np.arange(8, 2, -1), np.arange(1, 16) / 16, 1 - 4.0 ** -np.arange(3, 9)]
)


def sharing(tests: Sequence[Check]) -> int:
    """Into how many parts alpha is split. A test takes one, and as many are held in reserve."""
    return 2 * max(sum(test.name not in PROOFS for test in tests), 1)


def combined(tests: Sequence[Check]) -> float:
    return min(sharing(tests) * min(test.pvalue for test in tests), 1.0)


def check(name: str, pvalue: float, finding: str) -> Check:
    return Check(name, min(max(float(pvalue), SMALLEST), 1.0), finding)


class Sample:
    """Evidence as arrays. Lengths are those of the finished games."""

    def __init__(self, evidence: Evidence, seats: int) -> None:
        finished = sorted(length for length in evidence.lengths if length < math.inf)
        self.lengths = np.array(finished, dtype=np.int64)
        self.counts = np.array([evidence.lengths[length] for length in finished], dtype=float)
        self.finished = int(self.counts.sum())
        self.wins = np.array([evidence.winners[seat + 1] for seat in range(seats)], dtype=float)
        self.unfinished = max(evidence.lengths[math.inf], evidence.winners[NOBODY])
        self.summary = Summary.of(*evidence.summary) if evidence.summary else None
        self.games = max(evidence.lengths.total(), evidence.winners.total())
        if self.summary:
            self.games = self.finished = self.summary.games

    @cached_property
    def total(self) -> float:
        return float(self.lengths @ self.counts)

    @property
    def has_winners(self) -> bool:
        return len(self.wins) > 1 and bool(self.wins.any())

    def tests(self, expected: Profile, precise: bool = False) -> list[Check]:
        """Given how many games finished, those games are a sample of the finished ones."""
        found = []
        if self.finished and expected.finish:
            found.append(self._mean(expected, precise))
            if self.summary is None:
                found += [self._distribution(expected), self._tail(expected)]
            elif self.summary.sd is not None and self.games > 1:
                found.append(self._spread(expected))
        if self.has_winners and expected.wins.any():
            found.append(self._winners(expected))
        if self.unfinished or expected.finish < 1 - 1e-9:
            found.append(self._finishing(expected))
        return found

    def _mean(self, expected: Profile, precise: bool) -> Check:
        games = self.finished
        seen, low, high = self.summary.mean if self.summary else (self.total / games,) * 3
        total = Total(expected.shares, games, precise)
        pvalue = 2 * min(total.tail(low * games, 1), total.tail(high * games, -1))
        return check("mean", pvalue, f"{seen:.6g} against {expected.mean:.6g}")

    def _spread(self, expected: Profile) -> Check:
        assert self.summary is not None
        assert self.summary.sd is not None
        (_, low, high), sd, games = self.summary.mean, self.summary.sd, self.games
        squares = (np.arange(len(expected.pmf)) - expected.mean) ** 2
        nearest = max(low - expected.mean, expected.mean - high, 0)
        furthest = max(high - expected.mean, expected.mean - low)
        least = sd.low**2 * (1 - 1 / games) + nearest**2
        above = chernoff(squares, expected.shares, games, least, 1)
        below = chernoff(squares, expected.shares, games, sd.high**2 + furthest**2, -1)
        return check("spread", 2 * min(above, below), f"{sd.value:.6g} against {expected.sd:.6g}")

    def _histogram(self, expected: Profile) -> Array:
        """Counts by length, with one more cell for all that lies past the profile."""
        size = len(expected.pmf)
        return np.bincount(np.minimum(self.lengths, size), self.counts, size + 1)[:size]

    def _distribution(self, expected: Profile) -> Check:
        """The cdf's widest gap (Dvoretzky, Kiefer, Wolfowitz), set points of it, and spikes."""
        games, seen, shares = self.finished, self._histogram(expected), expected.shares
        within, cdf = seen.cumsum(), shares.cumsum()
        gap = abs(within / games - cdf)
        cuts = np.unique(np.searchsorted(cdf, CUTS).clip(max=len(cdf) - 1))
        cuts = cuts[cdf[cuts] < 1 - 1e-9]
        cells = np.flatnonzero(shares * games > 1e-3)
        options = [(2 * math.exp(-2 * games * gap.max() ** 2), "up to", int(gap.argmax()))]
        for word, points, counts, chances in (
            ("up to", cuts, within, cdf),
            ("of exactly", cells, seen, shares),
        ):
            if len(points):
                pvalues = binomial(counts[points], games, chances[points] * (1 - 1e-15))
                options.append((len(points) * pvalues.min(), word, int(points[pvalues.argmin()])))
        pvalue, word, at = min(options)
        count, chance = (within[at], cdf[at]) if word == "up to" else (seen[at], shares[at])
        finding = f"lengths {word} {at}: {count / games:.2%} against {chance:.2%}"
        return check("distribution", 3 * pvalue, finding)

    def _tail(self, expected: Profile) -> Check:
        """Whether the longest game is too long, or too short."""
        longest, games = int(self.lengths[-1]), self.finished
        beyond, from_here = (min(expected.shares[at:].sum(), 1) for at in (longest + 1, longest))
        with np.errstate(divide="ignore"):
            too_short = np.exp(games * np.log1p(-beyond))
            too_long = -np.expm1(games * np.log1p(-min(from_here + 1e-13 * (not from_here), 1)))
        later = expected.shares[::-1].cumsum()[::-1]
        usual = int((later * games > math.log(2)).sum()) - 1
        finding = f"longest game {longest:,}, usually near {usual:,}"
        return check("tail", 2 * min(too_short, too_long), finding)

    def _winners(self, expected: Profile) -> Check:
        games, chances = int(self.wins.sum()), expected.wins / expected.wins.sum()
        pvalues = binomial(self.wins, games, chances)
        seat = int(np.argmin(pvalues * (1 + 1e-9 * np.arange(len(pvalues)))))
        finding = f"seat {seat + 1} wins {self.wins[seat] / games:.2%} against {chances[seat]:.2%}"
        return check("winners", pvalues[seat] * (len(pvalues) if len(pvalues) > 2 else 1), finding)

    def _finishing(self, expected: Profile) -> Check:
        """A sample with no unfinished game may simply have left them out."""
        if not self.unfinished:
            return check("finishing", float(expected.finish > 0), "only finished games are listed")
        pvalue = binomial(np.array([self.unfinished]), self.games, np.array([1 - expected.finish]))
        share = 1 - self.unfinished / self.games
        return check("finishing", pvalue[0], f"{share:.2%} finish against {expected.finish:.2%}")

    def detectable(self, expected: Profile, level: float) -> tuple[float | None, str]:
        """The least error in the mean, or else in a seat's chance, caught nine times in ten."""
        if self.finished and expected.finish:
            rounding = self.summary.mean.high - self.summary.mean.low if self.summary else 0
            total = Total(expected.shares, self.finished, precise=True)
            return total.detectable(level) + rounding / 2, "mean"
        if self.has_winners:
            sides = 2 if len(self.wins) == 2 else 2 * len(self.wins)
            variance = (expected.wins * (1 - expected.wins)).max() / self.wins.sum()
            return min(float(ndtri(0.9) - ndtri(level / sides)) * math.sqrt(variance), 1.0), "win"
        return None, "mean"

    def log_likelihood(self, expected: Profile) -> float:
        if not expected.finish:
            return -math.inf if self.unfinished < self.games else 0.0
        if self.summary:
            return self._summary_likelihood(expected)
        chances = np.append(expected.shares, FLOOR)[np.minimum(self.lengths, len(expected.pmf))]
        total = xlogy(self.counts, chances).sum()
        if self.has_winners:
            total += xlogy(self.wins, expected.wins / expected.wins.sum()).sum()
        if self.unfinished:
            total += xlogy(self.unfinished, 1 - expected.finish)
            total += xlogy(self.games - self.unfinished, expected.finish)
        return float(total)

    def _summary_likelihood(self, expected: Profile) -> float:
        """By normal laws, which serve to rank the causes. The tests then judge each one."""
        assert self.summary is not None
        error = (expected.sd + 1e-9) / math.sqrt(self.games)
        figures = [(self.summary.mean, expected.mean, error)]
        if self.summary.sd is not None:
            figures.append((self.summary.sd, expected.sd, 1.5 * error))
        gaps = (max(it.low - centre, centre - it.high, 0) / scale for it, centre, scale in figures)
        return -sum(gap**2 / 2 for gap in gaps)
