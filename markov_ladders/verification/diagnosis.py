"""Which mistakes fit a sample: solve each, rank by likelihood times how common it is, then test."""

import math
from collections.abc import Iterable
from itertools import combinations, product
from typing import NamedTuple

from ..basics.progress import track
from . import mistakes
from .mistakes import Mistake
from .profile import Profile
from .statistics import Sample, combined
from .suspects import Suspects
from .verdict import Cause

SINGLE_SECONDS = 60.0  # for the single mistakes
FURTHER_SECONDS = 3.0  # for slips of typing, and again for pairs
ALIKE = math.log(30)  # a cause is listed unless the best is 30 times as probable
MOST_CAUSES = 6
ROUND_CAPS = [50, 100, 200, 500, 1000]


class Diagnosis(NamedTuple):
    causes: tuple[Cause, ...]
    tried: int
    skipped: int  # single mistakes that were past the limit on work


class _Scored(NamedTuple):
    score: float
    mistake: Mistake
    profile: Profile


def diagnose(suspects: Suspects, sample: Sample, alpha: float) -> Diagnosis:
    singles = [*suspects.of_the_game(), *mistakes.of_counting(suspects.unit, suspects.seats)]
    if sample.finished:
        singles += mistakes.of_capping(suspects.unit, sample.lengths[-1:].tolist() or ROUND_CAPS)
    budget = _Budget(suspects)
    affordable = budget.covered(singles, SINGLE_SECONDS)
    first = _scored(suspects, sample, affordable, "Trying each mistake")
    further = budget.covered(mistakes.of_typing(suspects.setting.played), FURTHER_SECONDS)
    every = [it.mistake for it in sorted(first, key=lambda it: -it.score)]
    further += budget.covered(_joined(product(every[:3], every)), FURTHER_SECONDS / 2)
    further += budget.covered(_joined(combinations(every[3:], 2)), FURTHER_SECONDS / 2)
    scored = first + _scored(suspects, sample, further, "Trying typos and pairs")
    causes = _fitting(sorted(scored, key=lambda it: -it.score), sample, alpha)
    return Diagnosis(causes, len(affordable + further), len(singles) - len(affordable))


class _Budget:
    """Mistakes that differ only in how the games are recorded share one solve."""

    def __init__(self, suspects: Suspects) -> None:
        self._suspects, self._paid = suspects, {frozenset[object]()}

    def covered(self, candidates: Iterable[Mistake], seconds: float) -> list[Mistake]:
        """As many as so many seconds cover, the most common first."""
        chosen = []
        for candidate in sorted(candidates, key=lambda it: (-it.weight, it.name)):
            game = self._suspects.game_of(candidate)
            cost = 0 if game in self._paid else self._suspects.seconds(candidate)
            if cost <= seconds:
                chosen.append(candidate)
                self._paid.add(game)
                seconds -= cost
        return chosen


def _joined(pairs: Iterable[tuple[Mistake, Mistake]]) -> set[Mistake]:
    return {both for first, second in pairs if (both := first.joined(second))}


def _scored(
    suspects: Suspects, sample: Sample, candidates: list[Mistake], label: str
) -> list[_Scored]:
    profiles = ((it, suspects.profile(it)) for it in track(candidates, label))
    return [
        _Scored(sample.log_likelihood(profile) + math.log(candidate.weight), candidate, profile)
        for candidate, profile in profiles
        if profile is not None and not profile.same_as(suspects.expected)
    ]


def _fitting(scored: list[_Scored], sample: Sample, alpha: float) -> tuple[Cause, ...]:
    """A cause must pass the tests that the right game failed. A pair must add something."""
    found: list[tuple[_Scored, float]] = []
    for each in scored[:60]:
        if each.score == -math.inf or (found and each.score < found[0][0].score - ALIKE):
            break
        changes = set(each.mistake.changes)
        if any(changes >= set(it.mistake.changes) for it, _ in found):
            continue
        if (pvalue := combined(sample.tests(each.profile))) > alpha:
            found.append((each, pvalue))
    return tuple(Cause(it.mistake.name, it.profile.mean, p) for it, p in found[:MOST_CAUSES])
