"""The steps of a worked solution. `explain` takes them all, and a worksheet's key takes some."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from ...basics.numbers import Exact, Infinite, Number
from ...model.telling import Move
from ...queries.matrix import Matrix
from ...teaching.lesson import TRIAL_GAMES, Equation, Lesson
from ..words import Words
from .blocks import Atom, Block, Formulas, Math, Power, Symbol, Table, atoms
from .matrices import grid
from .worked_rows import MOST_MOVES, WorkedRows, abridged, summed, total_of

INVERSE = Math(*atoms("N = I + Q + Q ^2 + … = ( I − Q ) ^-1"))


class WorkedSolution(WorkedRows):
    """If `columns`, matrices have "from" on their columns."""

    def __init__(self, lesson: Lesson, words: Words, columns: bool = False) -> None:
        super().__init__(lesson, words)
        self._columns = columns
        self.certain = not isinstance(lesson.length.mean(), Infinite)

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
            [*[p] * (p != 1), Symbol(letter, self.label(to))] for to, p in equation.terms.items()
        ]
        return Math(Symbol(letter, self.label(equation.state)), "=", *summed(terms))

    def _values(self, letter: str, values: Mapping[int, Number]) -> Formulas:
        return Formulas(
            [
                Math(Symbol(letter, self.label(at)), *self._words.equals(value))
                for at, value in values.items()
            ]
        )

    def equations(self, states: list[int]) -> Iterator[Block]:
        lesson = self.lesson
        yield self.say(
            "define_turns" if self.certain else "define_turns_over", symbol=Math(Symbol("E", "s"))
        )
        by_roll = not lesson.small and lesson.example_run is not None
        yield self.say("first_roll" if by_roll else "first_turn")
        yield self.length_equations(states)
        if any(lesson.table.states.misses[states]):
            yield self.say("missed_turn")
        for state in () if lesson.small else states:
            yield from self.die(state)

    def length_equations(self, states: list[int]) -> Formulas:
        equations = map(self.lesson.length_equation, states)
        return Formulas([self._written("E", equation) for equation in equations])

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
            yield self._grid(lesson.part(part))
        yield self.say("n")
        yield Formulas([INVERSE])
        inverse = lesson.part("N")
        yield self._grid(inverse)
        yield self.say(self._turned("n_sum"), square=self.label(lesson.start))
        visits = inverse.to_fractions()[lesson.states.index(lesson.start)]
        if all(map(self._words.is_short, visits)):
            total = self._words.equals(lesson.turns_in_all)
            yield Formulas([Math(*summed([count] for count in visits if count), *total)])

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
        yield self.say("check", symbol=Math(Symbol("E", self.label(lesson.start))))
        yield Formulas([Math(*summed(terms), *result)])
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
                ", ".join(map(self._thrown, moves)),
                " → ".join(map(str, _squares(moves))),
            ]
            for number, moves in enumerate(route, start=1)
        ]
        yield Table(self._heads("turn", "throws", "path"), abridged(rows, MOST_MOVES), "rl")

    def _thrown(self, move: Move) -> str:
        names = list(self.lesson.compiled.rules.dice)
        return total_of(move) + (f" ({names[move.throw.die]})" if move.throw and names[1:] else "")

    def position_distribution(self, turns: int) -> Iterator[Block]:
        yield self.say(self._turned("whereabouts"), square=self.label(self.lesson.start))
        if self.lesson.has_marks:
            yield self.say("by_square")
        for turn in range(1, turns + 1):
            yield self.say("after", count=turn)
            chances = self.lesson.position_distribution(turn)
            yield self._chances("square", {str(square): chances[square] for square in chances})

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
        if other.compiled.choices:
            yield self.say("chosen_afresh")
        if worked and other.small:
            yield steps.length_equations(other.states)
            self.labels |= steps.labels
        yield from steps.answer()

    def two_players(self) -> Iterator[Block]:
        if (chance := self.lesson.first_seat) is not None:
            key = "two_capture" if self.lesson.compiled.rules.capture else "two"
            if {1, 2} & self.lesson.compiled.rules.seats.keys():
                yield self.say("two_seats")
            if self.lesson.compiled.choices:
                yield self.say("two_choosing")
            yield self.say(key, chance=self._stated(chance))


def _squares(moves: list[Move]) -> list[int]:
    return [moves[0].square, *(square for move in moves for square in move.path or [move.rest])]
