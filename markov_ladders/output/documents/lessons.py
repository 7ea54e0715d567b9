"""A worked solution, and a worksheet with its key, each put together from the same steps."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ...basics.errors import InputError
from ...teaching.exercises import Exercises
from ...teaching.lesson import Lesson
from ..words import Words
from .blocks import Block, Heading, Paragraph, Space, Text
from .games import banner, contents, picture, title
from .worked_solution import WorkedSolution


def _opening(lesson: Lesson, words: Words) -> list[Block]:
    compiled = lesson.compiled
    blocks: list[Block] = [*banner(compiled, words, alone=True), *contents(compiled, words)]
    if compiled.board.squares <= 400:
        blocks.append(picture(compiled.board, words, compiled.rules.start, compiled.declined))
    return blocks


def explanation(lesson: Lesson, words: Words, columns: bool) -> list[Block]:
    blocks = [
        Heading(words("explain.title", name=title(lesson.compiled.board, words)), 1),
        *_opening(lesson, words),
    ]
    written = (
        (key, list(steps)) for key, steps in _sections(WorkedSolution(lesson, words, columns))
    )
    for number, (key, section) in enumerate((it for it in written if it[1]), start=1):
        blocks += [Heading((f"{number}. ", words(f"explain.heading.{key}"))), *section]
    return blocks


def _sections(steps: WorkedSolution) -> Iterator[tuple[str, Iterable[Block]]]:
    lesson = steps.lesson
    yield "states", steps.states()
    if not lesson.states:
        yield "answer", steps.answer()
        return
    yield "row", steps.row(lesson.jump_row)
    for state in lesson.overshoot_rows[:1]:
        bounces = lesson.compiled.rules.overshoot == "bounce"
        yield "bounce" if bounces else "overshoot", steps.overshoot(state)
    if lesson.example_run:
        yield "run", steps.run(lesson.example_run)
    if lesson.small:
        yield "matrix", steps.transitions()
    yield "equations", [*steps.equations(lesson.shown), *steps.solution(lesson.shown)]
    if not steps.certain:
        yield "finishing", steps.finishing()
    yield "fundamental", steps.fundamental()
    yield "answer", steps.answer()
    yield "check", steps.check()
    yield "whereabouts", steps.position_distribution(2)
    if lesson.length.finish():
        shortest = len(lesson.shortest_route)
        yield "shortest", steps.shortest()
        yield "by", steps.finishing_by(range(shortest, shortest + 5))
        yield "without", _longest_jump_removed(steps)
        yield "two", steps.two_players()


def _longest_jump_removed(steps: WorkedSolution) -> list[Block]:
    jumps = steps.lesson.compiled.played.jumps
    if not jumps:
        return []
    try:
        return list(steps.without(max(jumps, key=lambda at: abs(jumps[at] - at)), worked=False))
    except InputError:  # Without it, no choice of ladders is sure to finish.
        return []


class _Exercise(NamedTuple):
    question: Text
    room: int
    answer: Iterable[Block]


def _exercises(chosen: Exercises, words: Words, columns: bool) -> Iterator[_Exercise]:
    lesson = chosen.lesson
    steps, label = WorkedSolution(lesson, words, columns), lesson.table.label

    def ask(key: str, room: int, *answer: Iterable[Block], **values: "Text | int") -> _Exercise:
        return _Exercise(words(f"worksheet.{key}", **values), room, chain(*answer))

    yield ask("states" if lesson.small else "states_large", 3, steps.states())
    yield ask("row", 6, steps.row(chosen.row), square=label(chosen.row))
    if chosen.overshoot is not None:
        yield ask("overshoot", 6, steps.overshoot(chosen.overshoot), square=label(chosen.overshoot))
    if run := lesson.example_run:
        yield ask("run", 8, steps.run(run), square=label(run.state))
    if lesson.small:
        yield ask("matrix_columns" if columns else "matrix_rows", 10, steps.transitions())
    if lesson.small or not lesson.example_run:
        yield ask("whereabouts", 7, steps.position_distribution(chosen.after), count=chosen.after)
    if lesson.length.finish():
        yield ask("shortest", 4, steps.shortest())
    if chosen.by is not None:
        times = range(len(lesson.shortest_route), chosen.by + 1)
        yield ask("by", 7, steps.finishing_by(times), count=chosen.by)
    if not lesson.small:
        yield ask("equation", 4, steps.equations([chosen.equation]), square=label(chosen.equation))
        return
    working = steps.equations(lesson.states), steps.solution(lesson.states), steps.answer()
    yield ask("mean" if steps.certain else "mean_over", 12, *working)
    if not steps.certain:
        yield ask("finish", 10, steps.finishing())
    if chosen.jump is not None:
        end = lesson.compiled.board.jumps[chosen.jump]
        key = "without_ladder" if end > chosen.jump else "without_snake"
        yield ask(key, 12, steps.without(chosen.jump, worked=True), start=chosen.jump, end=end)


def worksheet(chosen: Exercises, words: Words, columns: bool) -> tuple[list[Block], list[Block]]:
    """The sheet, and its key."""
    names = {"name": title(chosen.lesson.compiled.board, words), "seed": str(chosen.seed)}
    opening = _opening(chosen.lesson, words)
    sheet = [
        Heading(words("worksheet.title", **names), 1),
        Paragraph(words("worksheet.pupil")),
        *opening,
    ]
    key = [Heading(words("worksheet.key_title", **names), 1), *opening]
    for number, (question, room, answer) in enumerate(_exercises(chosen, words, columns), start=1):
        asked: list[Block] = [
            Heading(words("worksheet.exercise", number=number), 3),
            Paragraph(question),
        ]
        sheet += [*asked, Space(room)]
        key += [*asked, Heading(words("worksheet.answer", number=number), 3), *answer]
    return sheet, key
