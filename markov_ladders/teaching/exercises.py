"""Seeded choices for a worksheet: the board, if none is given, and what to ask about it."""

import random
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ..basics.errors import InputError, command
from ..basics.values import whole
from ..queries.compiled import CompiledGame
from ..queries.soundness import soundness
from ..spec.board import Board, by_direction
from ..spec.rules import Rules
from .lesson import Lesson

ATTEMPTS = 300
HAND_STATES = 7
HAND_DENOMINATOR = 40


class Exercises(NamedTuple):
    lesson: Lesson
    seed: int
    row: int  # the states to ask about
    overshoot: int | None
    equation: int
    after: int  # turns, to ask where the piece is
    by: int | None  # turns, to ask whether it has finished
    jump: int | None  # to ask what removing it changes


def _random(seed: object) -> tuple[int, random.Random]:
    number = whole(seed, "a seed", 0, 10**15 - 1)
    return number, random.Random(number)


def choose(lesson: Lesson, seed: object) -> Exercises:
    number, rng = _random(seed)
    if not lesson.rolling:
        raise InputError(
            f"no game on this board ever ends, so there is nothing to ask. Run {command('check')}."
        )
    plain = list(filter(lesson.is_plain, lesson.rolling))
    row = rng.choice(plain)
    overshoots = [state for state in lesson.overshoot_rows if state != row]
    shortest = len(lesson.shortest_route)
    jumps = rng.sample(sorted(lesson.compiled.played.jumps), len(lesson.compiled.played.jumps))
    return Exercises(
        lesson,
        number,
        row,
        overshoot=rng.choice(overshoots) if overshoots else None,
        equation=rng.choice(plain),
        after=rng.choice((2, 3)) if lesson.small and len(lesson.table.throws) <= 3 else 2,
        by=shortest + rng.choice((0, 1, 2)) if lesson.small and 0 < shortest < 7 else None,
        jump=next((jump for jump in jumps[:5] if _removable(lesson, jump)), None),
    )


def _removable(lesson: Lesson, jump: int) -> bool:
    """With a choice of die, a pupil would first have to find the best policy for the new board."""
    try:
        return lesson.small and not lesson.policy and bool(lesson.without(jump).states)
    except InputError:
        return False


def small_game(seed: object, rules: Mapping[str, object], name: str) -> CompiledGame:
    """A board with fractions short enough for hand work, or failing that the easiest found."""
    _, rng = _random(seed)
    found: list[tuple[float, int, CompiledGame]] = []
    refusal = None
    for _ in range(ATTEMPTS):
        squares = rng.randint(8, 12)
        places = rng.sample(range(1, squares), 2 * rng.randint(2, 3))
        ladders, snakes = by_direction(zip(places[::2], places[1::2], strict=True))
        usual = Rules(
            "simple", die=rng.choice((2, 2, 3)), overshoot=rng.choice(("bounce", "stay", "win"))
        )
        try:
            compiled = CompiledGame(
                Board(squares, ladders, snakes, name=name), usual.replace(**rules)
            )
            if ladders and snakes and all(abs(a - b) > 1 for a, b in ladders + snakes):
                found.append((_difficulty(compiled), len(found), compiled))
        except InputError as error:
            refusal = error
        if found and found[-1][0] <= 1:
            break
    if not found:
        raise refusal or InputError("no board was found for these rules. Give a board.")
    return min(found)[2]


def _difficulty(compiled: CompiledGame) -> float:
    """At most 1 for a sound game that is fit for hand work, with any one jump removed too."""
    lesson = Lesson(compiled)
    if soundness(compiled):
        return float("inf")
    worst = 0.0
    for each in [lesson, *map(lesson.without, compiled.board.jumps)]:
        if each.stuck:
            return float("inf")
        means = each.turns_left(each.states).values()
        longest = max(Fraction(mean).denominator for mean in means)
        worst = max(worst, longest / HAND_DENOMINATOR / (1 if each is lesson else 5))
    return max(worst, len(lesson.states) / HAND_STATES)
