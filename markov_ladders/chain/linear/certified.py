"""Proven solutions of A x = c, where A = D (I - Q) is a chain's integer matrix.

The guess X comes from floats, or where they stall from elimination without subtraction. The proof
is the same for both. N = (I - Q)^-1 has no negative entry and its rows sum to at most H, the most
steps that any state expects. So a residual r, taken in integers, bounds the error by max|r| H / D.
Fractions are checked by substitution.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arf, ctx
from scipy.sparse import csr_array

from ..precision.ladder import MACHINE_BITS, Precision, multiplication_seconds
from ..weighted import Array, WeightedChain
from .gth import GthFactors
from .refinement import lift, reconstruct
from .sparse_float import FloatSolver, StalledError
from .vectors import Vector, largest, plus, pull, push, times, with_room

LARGE = 30_000  # from this many states, the machine level is a single float solve
SLACK_BITS = 24  # how far above its rounding a guess may be


class CertifiedSolver:
    """Solves for a chain in which every state can reach an end."""

    def __init__(self, chain: WeightedChain) -> None:
        self.chain = chain
        self._eliminated: tuple[int, GthFactors] | None = None
        self._work = f"solving {len(chain):,} equations"

    def solve(self, column: Vector, precision: Precision, left: bool = False) -> Vector:
        """x with A x = column. If `left`, x A = column, and the radius bounds all errors summed."""
        if precision.exact:
            return self._exactly(column, precision, left)
        # From the left, the residuals of all the states add up, and one pass proves too little.
        one_pass = precision.machine and len(self.chain) >= LARGE and not left
        scale = largest(column.numerators).bit_length() - self.chain.denominator.bit_length()
        bits = (
            0 if one_pass else max(precision.bits + self.steps.bit_length() + 16 - max(scale, 0), 1)
        )
        numerators, shift = self._guess(column.numerators, bits, precision, left)
        residual = plus(times(column.numerators, 1 << shift), -self._times_matrix(numerators, left))
        worst = int(abs(with_room(residual, len(numerators))).sum()) if left else largest(residual)
        denominator = column.denominator << shift
        radius = arb(worst) / denominator + (0 if column.radius is None else column.radius)
        return Vector(numerators, denominator, radius * self.steps / self.chain.denominator)

    def _exactly(self, column: Vector, precision: Precision, left: bool) -> Vector:
        states = len(self.chain)
        determinant_bits = math.ceil(states * math.log2(self.chain.denominator))  # Hadamard
        precision.afford(self._work, states * determinant_bits * 4e-9)
        error_bits = self.steps.bit_length() + 2 * states.bit_length() + SLACK_BITS
        bits = 2 * (determinant_bits + states.bit_length()) + error_bits + 128
        near, shift = self._guess(column.numerators, bits, precision, left)
        numerators, denominator = reconstruct(near, shift, error_bits)
        if (self._times_matrix(numerators, left) != times(column.numerators, denominator)).any():
            raise StalledError
        return Vector(numerators, denominator * column.denominator)

    @cached_property
    def steps(self) -> int:
        """H. If A X >= m > 0 in every row, then no state expects more than D max(X) / m steps."""
        return self._float_steps or self._eliminated_steps()

    def _bound_steps(self, guess: Array) -> int | None:
        least = int(self._times_matrix(guess, left=False).min())
        return -(-self.chain.denominator * largest(guess) // least) if least > 0 else None

    @cached_property
    def _float_steps(self) -> int | None:
        """H, if floats can prove it with bits to spare. Otherwise they are no use here."""
        if self.chain.denominator >= 2**56:
            return None
        try:
            guess = self._floats.solve(np.full(len(self.chain), 256.0 * self.chain.denominator))
        except StalledError:
            return None
        return self._bound_steps(guess.astype(np.int64)) if abs(guess).max() < 2**46 else None

    def _eliminated_steps(self) -> int:
        ones = np.full(len(self.chain), self.chain.denominator, dtype=object)
        precision = Precision(MACHINE_BITS)
        rough = largest(self._eliminate(ones, 0, MACHINE_BITS, precision, left=False))
        guess = self._eliminate(ones, 16, rough.bit_length() + MACHINE_BITS, precision, left=False)
        steps = self._bound_steps(guess)
        if steps is None:
            raise StalledError
        return steps

    def _guess(
        self, column: Array, bits: int, precision: Precision, left: bool
    ) -> tuple[Array, int]:
        """Integers near 2^shift A^-1 column, and the shift: `bits` or more, or else one pass."""
        total = bits + largest(column).bit_length()
        small = largest(column) <= self.chain.denominator
        for gain in self._gains(whole_bytes=bits > 0 or not small):
            passes = -(-bits // gain) if bits else int(small)
            count, states = total / gain + 1, len(column)
            seconds = count * (3e-5 + self._floats.seconds + 8e-8 * states)
            memory = states * (24 * count + 300)
            if bits or not small:  # Past 64 bits, each entry becomes a Python integer.
                seconds, memory = seconds + 3e-6 * states, memory + 500 * states
            precision.afford(self._work, seconds, memory)
            try:
                return lift(self._matrix, self._floats, column, passes, gain, left), passes * gain
            except StalledError:
                continue
        bits = bits or MACHINE_BITS + self.steps.bit_length()
        working = bits + largest(column).bit_length() + self.steps.bit_length() + MACHINE_BITS
        return self._eliminate(column, bits, working, precision, left), bits

    def _gains(self, whole_bytes: bool) -> list[int]:
        """The bits that one float solve may be trusted to add, boldest first."""
        if self._float_steps is None:
            return []
        most = 54 - self._float_steps.bit_length()
        if not whole_bytes:
            return [most]
        return list(range((most - 4) // 8 * 8, 0, -8))

    def _eliminate(
        self, column: Array, shift: int, bits: int, precision: Precision, left: bool
    ) -> Array:
        fill = self._floats.fill
        seconds = (fill.products + 4 * fill.entries) * 3 * multiplication_seconds(bits)
        precision.afford(self._work, seconds, fill.entries * (200 + bits / 4))
        with ctx.workprec(bits):
            if self._eliminated is None or self._eliminated[0] < bits:
                every = np.ones_like(self.chain.ticks)
                self._eliminated = bits, GthFactors(self.chain, every, _ratio)
            factors = self._eliminated[1]
            scaled = [_ratio(top << shift, self.chain.denominator) for top in column.tolist()]
            if left:
                found = factors.solve_left(dict(enumerate(scaled)))
                solution = [found[state] for state in range(len(column))]
            else:
                solution = factors.solve(scaled)
        return np.array([_floor(value) for value in solution], dtype=object)

    def _times_matrix(self, x: Array, left: bool) -> Array:
        """A x or x A, exactly."""
        chain = self.chain
        if x.dtype != object and not left and largest(x) * chain.denominator < 2**61:
            return np.asarray(self._matrix @ x)
        if left:
            return plus(times(x, chain.denominator), -push(chain, x)[: len(x)])
        padded = np.concatenate([x, np.zeros(chain.ends, dtype=x.dtype)])
        return plus(times(x, chain.denominator), -pull(chain, padded))

    @cached_property
    def _matrix(self) -> csr_array:
        """A. With weights too long for 64 bits, only its shape is right, and only that is used."""
        chain, states = self.chain, len(self.chain)
        weights = chain.weights if chain.denominator < 2**56 else (1,) * len(chain.weights)
        own = np.arange(states, dtype=np.int32)[:, None]
        columns = np.hstack([own, chain.next])
        entries = np.tile(np.array([sum(weights), *(-weight for weight in weights)]), states)
        leaving = np.flatnonzero(columns.ravel() >= states)
        entries[leaving] = 0
        columns.ravel()[leaving] = leaving // columns.shape[1]
        starts = np.arange(states + 1, dtype=np.int32) * columns.shape[1]
        matrix = csr_array((entries, columns.ravel(), starts), shape=(states, states))
        matrix.sum_duplicates()
        return matrix

    @cached_property
    def _floats(self) -> FloatSolver:
        exact = self._matrix
        matrix = csr_array((exact.data.astype(float), exact.indices, exact.indptr), exact.shape)
        matrix.has_canonical_format = True
        return FloatSolver(matrix)


def _ratio(top: int, denominator: int) -> Any:
    return arf(top) / arf(denominator)


def _floor(value: Any) -> int:
    mantissa, exponent = map(int, value.man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent
