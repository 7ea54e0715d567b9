"""The steps of a worked solution. `explain` takes them all, and a worksheet's key takes some."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from heapq import nlargest
from itertools import pairwise

from ...basics.numbers import Exact, Infinite, Number
from ...model.moves import Move
from ...queries.matrix import Matrix
from ...teaching.lesson import TRIAL_GAMES, Equation, Lesson, Run
from ..words import Words
from .blocks import (
    Atom,
    Block,
    Formulas,
    Math,
    Paragraph,
    Power,
    Symbol,
    Table,
    Text,
    atoms,
    joined,
)
from .matrices import grid

MOST_ROWS = 12
SERIES = atoms("1 + r + r ^2 + r ^3 + … = 1 / ( 1 − r )")
INVERSE = Math(*atoms("N = I + Q + Q ^2 + … = ( I − Q ) ^-1"))


def _sum(terms: Iterable[Iterable[Atom]]) -> list[Atom]:
    return [atom for term in terms for atom in ("+", *term)][1:] or [0]


def _abridged(rows: Sequence[Sequence[Text]], most: int) -> Sequence[Sequence[Text]]:
    return rows if len(rows) <= most else [*rows[:most], ["…"] * len(rows[0])]


class WorkedSolution:
    """If `columns`, matrices have "from" on their columns."""

    def __init__(self, lesson: Lesson, words: Words, columns: bool = False) -> None:
        self.lesson, self._words, self._columns = lesson, words, columns
        self._label = lesson.table.label
        self.certain = not isinstance(lesson.length.mean(), Infinite)

    def say(self, key: str, **values: "Text | int") -> Paragraph:
        return Paragraph(self._words(f"explain.{key}", **values))

    def _heads(self, *keys: str) -> list[Text]:
        return [self._words(f"explain.column.{key}") for key in keys]

    def _listed(self, states: Iterable[int]) -> Text:
        return self._words.listed(map(self._label, states))

    def states(self) -> Iterator[Block]:
        lesson, board = self.lesson, self.lesson.compiled.played
        yield self.say("markov")
        resting = {lesson.square(state) for state in lesson.states + lesson.stuck + lesson.ends}
        if passed := [start for start in board.jumps if start not in resting]:
            yield self.say("no_rest", squares=self._words.listed(passed, "or"), count=len(passed))
        if lesson.states:
            yield self.say("in_play", states=self._listed(lesson.states), count=len(lesson.states))
        if missing := [state for state in lesson.states if state not in lesson.rolling]:
            yield self.say(
                "missing", state=self._label(missing[0]), square=lesson.square(missing[0])
            )
        if lesson.ends:
            yield self.say("absorbing", states=self._listed(lesson.ends), count=len(lesson.ends))
        if lesson.stuck:
            yield self.say("stuck", states=self._listed(lesson.stuck))

    def told(self, move: Move) -> Text:
        """What a throw does, in a phrase."""
        words, board = self._words, self.lesson.compiled.board
        landing, last = move.path[0] if move.path else move.rest, board.squares
        overshoot = {"last": last, "target": move.target, "excess": move.target - last}
        parts = [words(f"move.{move.how}", square=landing, **overshoot)]
        parts += [
            words("move.ladder" if top > foot else "move.snake", square=top)
            for foot, top in pairwise(move.path)
        ]
        if not move.ends_turn:
            parts.append(words("move.again"))
        elif move.path and move.rest in board.traps:
            parts.append(words("move.trap"))
        elif move.path and move.rest in board.miss_turn and move.rest != board.squares:
            parts.append(words("move.misses"))
        return joined(parts, ", ")

    def _chances(self, row: Mapping[int, Number], label: bool = True) -> Table:
        """A row of chances, laid out down the page if it is long."""
        names = [self._label(at) if label else str(at) for at in row]
        values = [self._words.value(chance) for chance in row.values()]
        square, chance = self._heads("square", "chance")
        if len(row) <= MOST_ROWS:
            return Table([square, *names], [[chance, *values]])
        chances = [float(it) for it in row.values()]
        likeliest = sorted(nlargest(MOST_ROWS - 2, range(len(row)), key=chances.__getitem__))
        rest = self._words("list.more", count=len(row) - len(likeliest))
        return Table(
            [square, *(names[at] for at in likeliest), rest],
            [[chance, *(values[at] for at in likeliest), "…"]],
        )

    def row(self, state: int) -> Iterator[Block]:
        """One row of the matrix, roll by roll."""
        lesson = self.lesson
        moves = lesson.table.row(state)
        yield self.say("from_square", square=self._label(state))
        rows: list[list[Text]] = [
            [str(it.throw.total), Math(lesson.chance(it)), self.told(it), self._label(it.next)]
            for it in moves
        ]
        yield Table(self._heads("throw", "chance", "what", "rests"), _abridged(rows, 40), "rrlr")
        if not lesson.has_run(state):
            yield self.say("gather")
        elif lesson.small:
            yield self.say("gather_with_runs")
        else:
            return
        yield self._chances(lesson.turn_row(state))

    def overshoot(self, state: int) -> Iterator[Block]:
        compiled = self.lesson.compiled
        yield self.say(f"overshoot.{compiled.rules.overshoot}", last=compiled.board.squares)
        yield from self.row(state)

    def run(self, run: Run) -> Iterator[Block]:
        """Extra rolls, summed as a geometric series if they can come round."""
        lesson, words, square = self.lesson, self._words, self._label(run.state)
        path = " → ".join([square, *(self._label(move.next) for move in run.path)])
        if run.returns:
            yield self.say("circle", square=square, path=path, chance=words.value(run.returns))
            yield Formulas([Math(*SERIES, *words.equals(run.rolls[run.state]))])
            yield self.say("series", square=square, count=len(run.rolls))
        else:
            yield self.say("no_circle", square=square, path=path)
        rows: list[list[Text]] = [
            [self._label(at), words.value(count)] for at, count in run.rolls.items()
        ]
        if rows[1:]:
            yield Table(self._heads("rolling_from", "times"), _abridged(rows, MOST_ROWS))
        row = lesson.turn_row(run.state)
        ways = {target: self._ways(run, target) for target in row}
        target = max(row, key=lambda it: len(ways[it]) if len(ways[it]) <= 4 else -len(ways[it]))
        if all(map(words.is_short, run.rolls.values())) and len(ways[target]) <= MOST_ROWS:
            yield self.say("one_entry", square=self._label(target), count=len(run.rolls))
            yield Formulas([Math(*_sum(ways[target]), *words.equals(row[target]))])
        yield self.say("whole_turn", square=square)
        yield self._chances(row)

    def _ways(self, run: Run, target: int) -> list[list[Atom]]:
        lesson, ways = self.lesson, list[list[Atom]]()
        for state, count in run.rolls.items():
            ending = [
                lesson.chance(it)
                for it in lesson.table.row(state)
                if it.ends_turn and it.next == target
            ]
            if ending:
                ways.append([count, "×", sum(ending, Fraction(0))])
        return ways

    def _grid(self, matrix: Matrix) -> Table:
        return grid(matrix.transpose() if self._columns else matrix, self._words, self._words.value)

    def _turned(self, key: str) -> str:
        return f"{key}_{'columns' if self._columns else 'rows'}"

    def transitions(self) -> Iterator[Block]:
        yield self.say(self._turned("matrix"))
        yield self._grid(self.lesson.matrix)

    def _written(self, letter: str, equation: Equation) -> Math:
        terms: list[list[Atom]] = [[equation.constant]] if equation.constant else []
        terms += [
            [*[p] * (p != 1), Symbol(letter, self._label(to))] for to, p in equation.terms.items()
        ]
        return Math(Symbol(letter, self._label(equation.state)), "=", *_sum(terms))

    def _values(self, letter: str, values: Mapping[int, Number]) -> Formulas:
        return Formulas(
            [
                Math(Symbol(letter, self._label(at)), *self._words.equals(it))
                for at, it in values.items()
            ]
        )

    def equations(self, states: list[int]) -> Iterator[Block]:
        lesson = self.lesson
        yield self.say(
            "define_turns" if self.certain else "define_turns_over", symbol=Math(Symbol("E", "s"))
        )
        by_roll = not lesson.small and lesson.example_run is not None
        yield self.say("first_roll" if by_roll else "first_turn")
        yield Formulas([self._written("E", lesson.length_equation(state)) for state in states])

    def solution(self, states: list[int]) -> Iterator[Block]:
        yield self.say("solved" if self.lesson.small else "solved_large")
        yield self._values("E", self.lesson.turns_left(states))

    def finishing(self) -> Iterator[Block]:
        lesson = self.lesson
        yield self.say(
            "define_finish", symbol=Math(Symbol("h", "s")), last=lesson.compiled.board.squares
        )
        yield Formulas(
            [self._written("h", lesson.finish_equation(state)) for state in lesson.shown]
        )
        yield self.say("solved" if lesson.small else "solved_large")
        yield self._values("h", lesson.finish_chances(lesson.shown))

    def fundamental(self) -> Iterator[Block]:
        lesson = self.lesson
        if not lesson.small:
            yield self.say("fundamental_large", count=len(lesson.states))
            yield Formulas([INVERSE])
            return
        for part in "QR":
            yield self.say(part.lower())
            yield self._grid(lesson.matrix.part(part))
        yield self.say("n")
        yield Formulas([INVERSE])
        inverse = lesson.matrix.part("N")
        yield self._grid(inverse)
        yield self.say(self._turned("n_sum"), square=self._label(lesson.start))
        visits = inverse.to_fractions()[lesson.states.index(lesson.start)]
        if all(map(self._words.is_short, visits)):
            total = self._words.equals(lesson.turns_in_all)
            yield Formulas([Math(*_sum([it] for it in visits if it), *total)])

    def _stated(self, number: Number) -> Math:
        sign, *rest = self._words.equals(number)
        return Math(*rest) if sign == "=" else Math(sign, *rest)

    def answer(self) -> Iterator[Block]:
        lesson, distribution = self.lesson, self.lesson.length
        if self.certain:
            yield self.say("answer", mean=self._stated(distribution.mean()))
        elif distribution.finish():
            chance, mean = (
                self._stated(distribution.finish()),
                self._stated(distribution.mean_if_finished()),
            )
            yield self.say("answer_maybe", chance=chance, mean=mean)
        else:
            yield self.say("answer_never")
        if lesson.states and not self.certain:
            yield self.say("answer_over", mean=self._stated(lesson.turns_in_all))

    def check(self) -> Iterator[Block]:
        """The first equation with the values put in. In fractions the sum is worked out afresh."""
        lesson, words = self.lesson, self._words
        equation = lesson.length_equation(lesson.start)
        values = lesson.turns_left([*equation.terms, lesson.start])
        terms: list[list[Atom]] = [[equation.constant]]
        terms += [[p, "×", *words.value(values[to]).atoms] for to, p in equation.terms.items()]
        total: Number = values[lesson.start]
        if all(isinstance(value, Exact) for value in values.values()):
            onward = sum(p * Fraction(values[to]) for to, p in equation.terms.items())
            total = Exact(equation.constant + onward)
        short = all(map(words.is_short, values.values()))
        result = words.equals(total) if short else ("≈", words.decimal(total, 5))
        yield self.say("check", symbol=Math(Symbol("E", self._label(lesson.start))))
        yield Formulas([Math(*_sum(terms), *result)])
        if lesson.trial is not None:
            key = "trial" if self.certain else "trial_finished"
            yield self.say(
                key, games=words.grouped(TRIAL_GAMES), mean=words.local(f"{lesson.trial:.2f}")
            )

    def shortest(self) -> Iterator[Block]:
        route = self.lesson.shortest_route
        yield self.say("shortest", count=len(route))
        rows = [
            [
                str(number),
                ", ".join("–" if it.how == "miss" else str(it.throw.total) for it in moves),
                " → ".join(map(str, _squares(moves))),
            ]
            for number, moves in enumerate(route, start=1)
        ]
        yield Table(self._heads("turn", "throws", "path"), _abridged(rows, 40), "rl")

    def position_distribution(self, turns: int) -> Iterator[Block]:
        yield self.say(self._turned("whereabouts"), square=self._label(self.lesson.start))
        for turn in range(1, turns + 1):
            yield self.say("after", count=turn)
            yield self._chances(self.lesson.position_distribution(turn), label=False)

    def finishing_by(self, times: Iterable[int]) -> Iterator[Block]:
        distribution, value = self.lesson.length, self._words.value
        yield self.say(
            "by", last=self.lesson.compiled.board.squares, power=Math(Symbol("P"), Power("n"))
        )
        yield Table(
            self._heads("n", "exactly", "within"),
            [[str(n), value(distribution.pmf(n)), value(distribution.cdf(n))] for n in times],
        )

    def without(self, jump: int, worked: bool) -> Iterator[Block]:
        lesson, other = self.lesson, self.lesson.without(jump)
        end = lesson.compiled.board.jumps[jump]
        steps = WorkedSolution(other, self._words)
        yield self.say("without_ladder" if end > jump else "without_snake", start=jump, end=end)
        if worked and other.small:
            yield Formulas(
                [steps._written("E", other.length_equation(state)) for state in other.states]
            )
        yield from steps.answer()

    def two_players(self) -> Iterator[Block]:
        if (chance := self.lesson.first_seat) is not None:
            key = "two_capture" if self.lesson.compiled.rules.capture else "two"
            yield self.say(key, chance=self._stated(chance))


def _squares(moves: list[Move]) -> list[int]:
    return [moves[0].square, *(square for move in moves for square in move.path or [move.rest])]
