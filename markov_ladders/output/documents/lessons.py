"""A worked solution, and a worksheet with its key, each put together from the same steps."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ...basics.errors import InputError
from ...teaching.exercises import Exercises
from ...teaching.lesson import Lesson
from ..words import Words
from .blocks import Block, Heading, Paragraph, Space, Text
from .board_pictures import picture
from .games import banner, caveats, contents, title
from .worked_rows import WorkedRows
from .worked_solution import WorkedSolution


def _opening(lesson: Lesson, words: Words) -> list[Block]:
    compiled = lesson.compiled
    blocks: list[Block] = [
        banner(compiled, words),
        *caveats(lesson.subject, words),
        *contents(compiled, words),
    ]
    if compiled.board.squares <= 400:
        blocks.append(picture(compiled.board, words, compiled.rules.start, compiled.declined))
    return blocks


def explanation(lesson: Lesson, words: Words, columns: bool) -> list[Block]:
    blocks = [
        Heading(words("explain.title", name=title(lesson.compiled.board, words)), 1),
        *_opening(lesson, words),
    ]
    steps = WorkedSolution(lesson, words, columns)
    written = {key: steps.defining(section) for key, section in _sections(steps)}
    for number, key in enumerate(filter(written.get, written), start=1):
        blocks += [Heading((f"{number}. ", words(f"explain.heading.{key}"))), *written[key]]
    return blocks


def _sections(steps: WorkedSolution) -> Iterator[tuple[str, Iterable[Block]]]:
    lesson = steps.lesson
    yield "states", chain(steps.states(), steps.policy())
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
    question: list[Block]
    room: int
    answer: Iterable[Block]


def _exercises(
    chosen: Exercises, asking: WorkedRows, steps: WorkedSolution, words: Words, columns: bool
) -> Iterator[_Exercise]:
    """`asking` writes the questions and `steps` the answers, so each explains its own marks."""
    lesson, place = chosen.lesson, asking.place

    def ask(key: str, room: int, *answer: Iterable[Block], **values: "Text | int") -> _Exercise:
        question = asking.defining([words.paragraph(f"worksheet.{key}", **values)])
        return _Exercise(question, room, steps.defining(chain(*answer)))

    key = "states_marked" if lesson.has_marks else "states"
    yield ask(key if lesson.small else "states_large", 3, steps.states())
    yield ask("row", 6, steps.row(chosen.row), place=place(chosen.row))
    if chosen.overshoot is not None:
        yield ask("overshoot", 6, steps.overshoot(chosen.overshoot), place=place(chosen.overshoot))
    if run := lesson.example_run:
        yield ask("run", 8, steps.run(run), place=place(run.state))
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
        yield ask("equation", 4, steps.equations([chosen.equation]), place=place(chosen.equation))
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
    asking, steps = WorkedRows(chosen.lesson, words), WorkedSolution(chosen.lesson, words, columns)
    opening = [*_opening(chosen.lesson, words), *asking.defining(asking.policy())]
    sheet = [
        Heading(words("worksheet.title", **names), 1),
        Paragraph(words("worksheet.pupil")),
        *opening,
    ]
    key = [Heading(words("worksheet.key_title", **names), 1), *opening]
    exercises = _exercises(chosen, asking, steps, words, columns)
    for number, (question, room, answer) in enumerate(exercises, start=1):
        asked = [Heading(words("worksheet.exercise", number=number), 3), *question]
        sheet += [*asked, Space(room)]
        key += [*asked, Heading(words("worksheet.answer", number=number), 3), *answer]
    return sheet, key
