"""Which mistakes fit a sample: solve each, rank by likelihood times how common it is, then test."""

import math
from collections.abc import Iterable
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
COMMON = 0.02  # mistakes this common are tried in pairs with every other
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
    affordable = _affordable(suspects, singles, SINGLE_SECONDS)
    first = _scored(suspects, sample, affordable, "Trying each mistake")
    typos = _affordable(suspects, mistakes.of_typing(suspects.setting.played), FURTHER_SECONDS)
    pairs = _pairs(suspects, first)
    scored = first + _scored(suspects, sample, typos + pairs, "Trying typos and pairs")
    scored.sort(key=lambda it: -it.score)
    causes = _fitting(scored, sample, alpha)
    return Diagnosis(causes, len(affordable + typos + pairs), len(singles) - len(affordable))


def _affordable(suspects: Suspects, candidates: Iterable[Mistake], budget: float) -> list[Mistake]:
    """As many as the budget covers, the most common first."""
    chosen = []
    for candidate in sorted(candidates, key=lambda it: -it.weight):
        if (seconds := suspects.seconds(candidate)) <= budget:
            chosen.append(candidate)
            budget -= seconds
    return chosen


def _scored(
    suspects: Suspects, sample: Sample, candidates: list[Mistake], label: str
) -> list[_Scored]:
    profiles = ((it, suspects.profile(it)) for it in track(candidates, label))
    return [
        _Scored(sample.log_likelihood(profile) + math.log(candidate.weight), candidate, profile)
        for candidate, profile in profiles
        if profile is not None and not profile.same_as(suspects.expected)
    ]


def _pairs(suspects: Suspects, singles: list[_Scored]) -> list[Mistake]:
    """The best singles so far, and then the common ones, each with every other."""
    best = [it.mistake for it in sorted(singles, key=lambda it: -it.score)[:3]]
    common = [it.mistake for it in singles if it.mistake.weight >= COMMON]
    chosen: dict[Mistake, None] = {}
    for leaders in (best, common):
        joined = (leader.joined(other.mistake) for leader in leaders for other in singles)
        fresh = dict.fromkeys(pair for pair in joined if pair and pair not in chosen)
        chosen |= dict.fromkeys(_affordable(suspects, fresh, FURTHER_SECONDS / 2))
    return list(chosen)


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
