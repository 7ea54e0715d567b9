"""A transition matrix, and the matrices that textbooks make from it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq, fmpq_mat
from scipy.sparse import csr_array

from ..basics import limits
from ..basics.display import Displayed
from ..basics.errors import InputError, LimitError
from ..basics.numbers import SHOWN_DIGITS, Exact
from ..basics.values import choice, whole
from ..chain.precision.ladder import afford, multiplication_seconds, size
from ..model import matrices
from ..model.matrices import Row, State
from .compiled import CompiledGame

if TYPE_CHECKING:
    import networkx as nx

STEPS = ("turn", "roll")
PARTS = ("p", "q", "r", "n")


@dataclass(frozen=True, eq=False)
class Matrix(Displayed):
    """A matrix of fractions with labelled rows and columns. As built, a row is where a step starts.

    >>> from markov_ladders import Board, Game, Rules
    >>> matrix = Game(Board(squares=2), Rules("classic", die=2)).matrix()
    >>> matrix.states, [str(entry) for entry in matrix.to_fractions()[0]]
    (('0', '1', '2'), ['0', '1/2', '1/2'])
    >>> matrix.part("N").to_numpy().tolist()
    [[1.0, 1.0], [0.0, 2.0]]
    """

    step: str
    _sources: tuple[State, ...] = field(repr=False)
    _targets: tuple[State, ...] = field(repr=False)
    _rows: tuple[Row, ...] = field(repr=False)
    _start: str = field(repr=False)
    _last: int = field(repr=False)
    _part: str = field(default="P", repr=False)
    _power: int = field(default=1, repr=False)
    _transposed: bool = field(default=False, repr=False)

    @property
    def states(self) -> tuple[str, ...]:
        """The labels of the rows."""
        return tuple(state.label for state in self._sources)

    @property
    def targets(self) -> tuple[str, ...]:
        """The labels of the columns, which differ from `states` only in R."""
        return tuple(state.label for state in self._targets)

    def part(self, name: str) -> "Matrix":
        """P itself; Q, among the states in play; R, from those to the ends; or N = (I - Q)^-1."""
        name = choice(name, "part", PARTS).upper()
        if (self._part, self._power, self._transposed) != ("P", 1, False):
            raise InputError("take the part first, and then its power or its transpose.")
        if name == "P":
            return self
        count = sum(not state.absorbing for state in self._sources)
        span = range(count, len(self._sources)) if name == "R" else range(count)
        rows = tuple(
            {column - span.start: p for column, p in row.items() if column in span}
            for row in self._rows[:count]
        )
        sources, targets = self._sources[:count], self._sources[span.start : span.stop]
        part = replace(self, _sources=sources, _targets=targets, _rows=rows, _part=name)
        return part._inverted() if name == "N" else part

    def _inverted(self) -> "Matrix":
        count = len(self._rows)
        self._afford(f"inverting {count:,} rows", count**2 * (count / 8 + 10), 3.0 * count)
        difference = -self._dense()
        for index in range(count):
            difference[index, index] += 1
        try:
            return self._holding(difference.inv())
        except ZeroDivisionError:
            raise InputError(
                "N does not exist here: a piece can circle for ever without ending, so I - Q has "
                "no inverse. `check` says where."
            ) from None

    def power(self, n: int) -> "Matrix":
        """The matrix for n steps."""
        n, count = whole(n, "a power", 0, limits.TURNS), len(self._rows)
        if n == 1:
            return self
        if self._part == "R":
            raise InputError("R leads from states to ends, so it has no powers. Use P or Q.")
        growth = max((p.q.bit_length() for row in self._rows for p in row.values()), default=0)
        self._afford(f"power {size(n):.6g} of {count:,} rows", count**3 / 4, size(n) * growth)
        return replace(self._holding(self._dense() ** n), _power=self._power * n)

    def _afford(self, work: str, products: float, bits: float) -> None:
        memory = len(self._rows) ** 2 * (200 + bits)
        afford(work, products * multiplication_seconds(bits), memory)

    def transpose(self) -> "Matrix":
        """With rows and columns exchanged, for books in which a column is where a step starts."""
        rows: list[Row] = [{} for _ in self._targets]
        for index, row in enumerate(self._rows):
            for column, chance in row.items():
                rows[column][index] = chance
        swapped = replace(self, _sources=self._targets, _targets=self._sources, _rows=tuple(rows))
        return replace(swapped, _transposed=not self._transposed)

    def _dense(self) -> fmpq_mat:
        columns = range(len(self._targets))
        return fmpq_mat([[row.get(column, 0) for column in columns] for row in self._rows])

    def _holding(self, dense: fmpq_mat) -> "Matrix":
        rows = ({column: p for column, p in enumerate(row) if p != 0} for row in dense.tolist())
        return replace(self, _rows=tuple(rows))

    def entries(self) -> Iterator[tuple[int, int, Exact]]:
        """Row, column and value of each entry that is not zero."""
        for index, row in enumerate(self._rows):
            for column, chance in row.items():
                yield index, column, exact(chance)

    def to_fractions(self) -> list[list[Exact]]:
        """Every entry, row by row."""
        self._check_dense()
        table = [[Exact(0)] * len(self._targets) for _ in self._rows]
        for row, column, chance in self.entries():
            table[row][column] = chance
        return table

    def to_numpy(self) -> np.ndarray[Any, np.dtype[np.float64]]:
        """Every entry, rounded to the nearest float."""
        self._check_dense()
        return np.asarray(self.to_scipy().toarray())

    def _check_dense(self) -> None:
        if (cells := len(self._sources) * len(self._targets)) > limits.MATRIX_ENTRIES:
            raise LimitError(
                f"in full this matrix has {cells:,} entries; the limit is "
                f"{limits.MATRIX_ENTRIES:,}. Use a sparse form, such as mtx, JSON or to_scipy()."
            )

    def to_scipy(self) -> csr_array:
        """A sparse array, with entries rounded to the nearest float."""
        values = [int(p.p) / int(p.q) for row in self._rows for p in row.values()]
        columns = [column for row in self._rows for column in row]
        starts = np.cumsum([0, *map(len, self._rows)])
        return csr_array((values, columns, starts), shape=(len(self._sources), len(self._targets)))

    def to_networkx(self) -> "nx.DiGraph":
        """A graph of the labels. Each edge has its exact `probability`, and a float `weight`."""
        import networkx as nx

        graph, states, targets = nx.DiGraph(), self.states, self.targets
        graph.add_nodes_from(states + targets)
        for row, column, chance in self.entries():
            graph.add_edge(states[row], targets[column], probability=chance, weight=float(chance))
        return graph


def exact(value: fmpq) -> Exact:
    return Exact._from_lowest_terms(int(value.p), int(value.q), SHOWN_DIGITS)


def matrix(compiled: CompiledGame, square: int, step: str, expand: bool) -> Matrix:
    step = choice(step, "step", STEPS)
    step = "stage" if expand else step
    build = {"turn": matrices.by_turn, "roll": matrices.by_roll, "stage": matrices.expanded}[step]
    states, rows = build(compiled.moves, square)
    listed, last = tuple(states), compiled.board.squares
    return Matrix(step, listed, listed, tuple(rows), str(square), last)
