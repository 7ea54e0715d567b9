"""Which mistakes fit a sample: solve each, rank by likelihood times how common it is, then test."""

import math
from collections.abc import Iterable
from itertools import combinations, product
from typing import NamedTuple

from ..basics.progress import track
from . import mistakes
from .faulty_models import FaultyModels
from .mistakes import Mistake
from .profile import Profile
from .statistics import Sample, combined
from .verdict import Cause

SINGLE_SECONDS = 60.0  # for the single mistakes
FURTHER_SECONDS = 3.0  # for slips of typing, and again for pairs
ALIKE = math.log(30)  # One cause fits clearly better than another if it is 30 times as likely.
SURE = 0.95  # the share of the probability, among all that fit, that singles a cause out
RARE = 1e-4  # the weight of a cap at a length that is not round
MOST_CAUSES = 8
TESTED = 80  # of the likeliest suspects
ROUND_CAPS = [10, 20, 25, 30, 40, 50, 60, 75, 80, 100, 150, 200, 250, 300, 500, 1000]


class Diagnosis(NamedTuple):
    causes: tuple[Cause, ...]
    conclusive: bool
    tried: int
    skipped: int  # single mistakes that were past the limit on work


class _Scored(NamedTuple):
    likelihood: float  # its logarithm
    mistake: Mistake
    profile: Profile

    @property
    def score(self) -> float:
        """The logarithm of its probability, but for a constant."""
        return self.likelihood + math.log(self.mistake.weight)


def diagnose(models: FaultyModels, sample: Sample, alpha: float) -> Diagnosis:
    singles = [*models.mistakes(), *mistakes.of_counting(models.unit, models.seats)]
    if sample.finished:
        singles += mistakes.of_capping(models.unit, _caps(sample, models.expected))
    else:
        singles = [single for single in singles if not single.changes_only_lengths]
    budget = _Budget(models)
    affordable = budget.covered(singles, SINGLE_SECONDS)
    first = _scored(models, sample, affordable, "Trying each mistake")
    further = budget.covered(mistakes.of_typing(models.compiled.played), FURTHER_SECONDS)
    every = [each.mistake for each in sorted(first, key=lambda each: -each.score)]
    further += budget.covered(_joined(product(every[:3], every)), FURTHER_SECONDS / 2)
    further += budget.covered(_joined(combinations(every[3:], 2)), FURTHER_SECONDS / 2)
    scored = first + _scored(models, sample, further, "Trying typos and pairs")
    causes, conclusive = _fitting(scored, set(affordable), sample, alpha)
    return Diagnosis(causes, conclusive, len(affordable + further), len(singles) - len(affordable))


def _caps(sample: Sample, expected: Profile) -> list[int]:
    """The longest game is where a cap would be. If that is not known, any round length may be."""
    if sample.summary and "most" in sample.summary.figures:
        return [round(sample.summary.figures["most"].value)]
    return sample.lengths[-1:].tolist() or [cap for cap in ROUND_CAPS if cap < len(expected.pmf)]


class _Budget:
    """Mistakes that differ only in how the games are recorded share one solve."""

    def __init__(self, models: FaultyModels) -> None:
        self._models, self._paid = models, {frozenset[object]()}

    def covered(self, candidates: Iterable[Mistake], seconds: float) -> list[Mistake]:
        """As many as so many seconds cover, the most common first."""
        chosen = []
        for candidate in sorted(candidates, key=lambda each: (-each.weight, each.name)):
            game = self._models.game_of(candidate)
            cost = 0 if game in self._paid else self._models.seconds(candidate)
            if cost <= seconds:
                chosen.append(candidate)
                self._paid.add(game)
                seconds -= cost
        return chosen


def _joined(pairs: Iterable[tuple[Mistake, Mistake]]) -> set[Mistake]:
    return {both for first, second in pairs if (both := first.joined(second))}


def _scored(
    models: FaultyModels, sample: Sample, candidates: list[Mistake], label: str
) -> list[_Scored]:
    profiles = ((each, models.profile(each)) for each in track(candidates, label))
    return [
        _Scored(sample.log_likelihood(profile), candidate, profile)
        for candidate, profile in profiles
        if profile is not None and not profile.same_as(models.expected)
    ]


def _fitting(
    scored: list[_Scored], singles: set[Mistake], sample: Sample, alpha: float
) -> tuple[tuple[Cause, ...], bool]:
    """The causes that pass the tests that the right game failed, and whether one stands out.

    A rival is a plain mistake that is nearly as likely as the best, however rare it is thought to
    be. Typos and pairs are so many that they count by their probability, all together. One of
    them will fit almost any few figures, so only a list of lengths can single it out.
    """
    ranked = sorted(
        (each for each in scored if each.likelihood > -math.inf), key=lambda each: -each.score
    )
    fits: list[tuple[_Scored, float]] = []
    for rank, each in enumerate(ranked):
        is_single = each.mistake in singles
        is_in_reach = rank < TESTED or (is_single and bool(fits))
        if is_in_reach and _is_worth_testing(each, [found for found, _ in fits], is_single):
            pvalue = combined(sample.tests(each.profile))
            fits += [(each, pvalue)] * (pvalue > alpha)
    if not fits:
        return (), False
    best = fits[0][0]
    share = 1 / sum(math.exp(each.score - best.score) for each, _ in fits)
    rivals = [fit for fit in fits[1:] if fit[0].mistake in singles]
    is_coincidence = best.mistake not in singles and not sample.lengths.size
    conclusive = share >= SURE and not rivals and not is_coincidence
    others = [fit for fit in fits[1:] if fit[0].mistake not in singles]
    kept = [fits[0], *([] if conclusive else rivals + others)][:MOST_CAUSES]
    kept.sort(key=lambda fit: -fit[0].score)
    return tuple(Cause(each.mistake.name, each.profile.mean, p) for each, p in kept), conclusive


def _is_worth_testing(each: _Scored, fits: list[_Scored], is_single: bool) -> bool:
    """A pair must add something to the causes that are already known to fit."""
    if not fits:
        return True
    changes = set(each.mistake.changes)
    if any(changes >= set(found.mistake.changes) for found in fits):
        return False
    if is_single and each.likelihood > fits[0].likelihood - ALIKE and each.mistake.weight > RARE:
        return True
    return each.score > fits[0].score - (ALIKE if is_single else 2 * ALIKE)
