"""How often `verify` raises a false alarm, and how often it names the true mistake first.

    python -m benchmarks.verification

Samples come from the move-by-move simulator, playing a game that is set up here by hand.
"""

import random
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from markov_ladders import Game, load
from markov_ladders.readers.samples import Evidence
from markov_ladders.verification.judge import Judge
from markov_ladders.verification.statistics import Sample, combined

GAME = load("milton-bradley", preset="ular-tangga")
GAMES = 100_000
Faulty = tuple[
    str, list[str], Callable[[int], np.ndarray]
]  # a family, words of the cause, a sample


def evidence(lengths: np.ndarray) -> Evidence:
    return Evidence("", lengths=Counter(lengths.astype(int).tolist()))


def false_alarms(judge: Judge) -> None:
    """Small samples are cut from simulated games. Large ones are drawn from the exact pmf."""
    print("| games in a sample | samples | alarms at alpha 0.05 | at 0.01 | at 0.001 |")
    print("| --: | --: | --: | --: | --: |")
    pool, rng = GAME.simulate(3_000_000, seed=1).turns, np.random.default_rng(1)
    for games, samples in ((30, 10_000), (1_000, 3_000), (100_000, 1_000), (1_000_000, 500)):
        pvalues = []
        for index in range(samples):
            if games * samples <= len(pool):
                found = evidence(pool[index * games : (index + 1) * games])
            else:
                counts = rng.multinomial(games, judge._expected.shares)
                found = Evidence("", lengths=+Counter(dict(enumerate(counts.tolist()))))
            pvalues.append(combined(Sample(found, 1).tests(judge._expected, precise=True)))
        rates = (f"{np.mean(np.array(pvalues) <= alpha):.4f}" for alpha in (0.05, 0.01, 0.001))
        print(f"| {games:,} | {samples:,} | {' | '.join(rates)} |", flush=True)


def playing(
    game: Game, change: Callable[[np.ndarray], np.ndarray] = lambda it: it
) -> Callable[[int], np.ndarray]:
    return lambda seed: change(game.simulate(GAMES, seed=seed).turns)


def faulty_simulators() -> Iterator[Faulty]:
    for rule, words in (("stay", "stays put"), ("win", "roll wins"), ("wrap", "wraps")):
        yield "finish rule", [words], playing(GAME.replace(overshoot=rule))
    rng = random.Random(1)
    for start, end in GAME.board.jumps.items():
        yield "missing jump", [f"from {start} is missing"], playing(GAME.replace(remove=[start]))
        if end < 100:
            reverse = GAME.replace(remove=[start], add={end: start})
            yield "reversed jump", [f"from {start} is reversed"], playing(reverse)
        typo = rng.choice(
            [
                it
                for it in range(end % 10 or 10, 100, 10)
                if it not in (start, end, *GAME.board.jumps)
            ]
        )
        mistyped = GAME.replace(remove=[start], add={start: typo})
        yield "mistyped jump", [f"from {start} is mistyped: it ends on {typo},"], playing(mistyped)
    yield (
        "no snake after a bounce",
        ["after a bounce"],
        playing(GAME.replace(jump_after_bounce=False)),
    )
    yield "counting", ["of rolls"], lambda seed: GAME.simulate(GAMES, seed=seed).rolls
    yield "counting", ["one short"], playing(GAME, lambda it: it - 1)
    yield "counting", ["one too many"], playing(GAME, lambda it: it + 1)
    for cap in (50, 100):
        yield (
            "a cap",
            [f"cut off at {cap} "],
            playing(GAME, lambda it, cap=cap: np.minimum(it, cap)),
        )
        yield "a cap", ["left out"], playing(GAME, lambda it, cap=cap: it[it <= cap])
    for low, high in ((0, 5), (1, 7), (1, 5)):
        yield "the die", [f"from {low} to {high}"], playing(GAME.replace(die=range(low, high + 1)))
    yield "other rules", ["start on 1"], playing(GAME.replace(start=1))
    yield "other rules", ["needs a 6"], playing(GAME.replace(enter_on=[6]))
    yield "other rules", ["a 1 or a 6 earns"], playing(GAME.replace(roll_again=[1, 6]))
    yield (
        "other rules",
        ["third", "back to the start"],
        playing(GAME.replace(streak_limit=3, streak_penalty="restart")),
    )
    yield (
        "pairs",
        ["roll wins", "one short"],
        playing(GAME.replace(overshoot="win"), lambda it: it - 1),
    )
    yield (
        "pairs",
        ["stays put", "87 is missing"],
        playing(GAME.replace(overshoot="stay", remove=[87])),
    )
    yield "pairs", ["28 is missing", "49 is missing"], playing(GAME.replace(remove=[28, 49]))


def diagnoses(judge: Judge, seeds: int = 3) -> None:
    """A cause counts only if it has all the true words, and no second mistake that is not there."""
    scores: dict[str, list[tuple[bool, ...]]] = defaultdict(list)
    right = judge._expected.mean
    for number, (family, words, sample) in enumerate(faulty_simulators()):
        samples = [sample(1000 * number + seed) for seed in range(seeds)]
        if abs(np.concatenate(samples).mean() / right - 1) < 0.01:
            continue
        for lengths in samples:
            verdict = judge.verdict(evidence(lengths), 0.001)
            single = family == "pairs" or "left out" in words
            hits = [
                all(word in it.name for word in words) and (single or ", and " not in it.name)
                for it in verdict.causes
            ]
            for key in (family, "all"):
                scores[key].append((not verdict.ok, any(hits[:1]), any(hits)))
    print("\n| mistake | samples | caught | named first | among those listed |")
    print("| --- | --: | --: | --: | --: |")
    for family in sorted(scores, key=lambda it: it == "all"):
        shares = (f"{share:.0%}" for share in np.mean(scores[family], axis=0))
        print(f"| {family} | {len(scores[family])} | {' | '.join(shares)} |")


def speed() -> None:
    began = time.perf_counter()
    lengths = GAME.replace(overshoot="win").simulate(1_000_000).turns
    print(f"\nA million games were simulated in {time.perf_counter() - began:.1f} s.")
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "lengths.txt"), lengths, fmt="%d")
        began = time.perf_counter()
        cause = GAME.verify(path).causes[0].name
    print(f"They were read and diagnosed ({cause}) in {time.perf_counter() - began:.1f} s.")


if __name__ == "__main__":
    shared = Judge(GAME._setting, 1, "turns")
    false_alarms(shared)
    diagnoses(shared)
    speed()
