"""Any number of bits of A^-1 c from one float factorisation, and the fractions behind them.

Each pass solves in floats for a few dozen more bits, and takes the residual in integers. The
residual stays small, so 64-bit arithmetic that wraps around gets it exactly. Nothing here is a
proof: the caller checks what comes out by substitution. The method is Wan's, "An algorithm to solve
integer linear systems exactly using numerical methods", 2006.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import fmpz
from scipy.sparse import csr_array

from ...basics.progress import task, track
from ..weighted import Array
from .limbs import Limbs, terms_of
from .sparse_float import FloatSolver, stalled
from .vectors import is_short, largest

CACHED_LIMBS = 2**16  # how many are transposed at a time, so that they stay in the cache
GUARD_BITS = 256  # so that a small factor of the denominator can be found late, at little cost


def refine(
    matrix: csr_array,
    floats: FloatSolver,
    column: Array | Limbs,
    passes: int,
    gain: int,
    left: bool,
    in_limbs: bool = False,
) -> Array | Limbs | None:
    """Integers near 2^(passes * gain) A^-1 column, or None if the passes make no headway.

    For several passes, `gain` is in whole bytes.
    """
    scale = int(matrix.diagonal().max())
    excess = max(largest(column).bit_length() - scale.bit_length(), 0)
    residual, digits = _split(column, excess, gain)
    matrix = matrix.T if left else matrix
    slack = 64 * scale * (len(column) if left else 1)
    limbs = np.empty((len(digits) + passes, len(column)), dtype=np.int64)
    with task("Solving") as report:
        for index, limb in enumerate(limbs):
            digit = digits[index] if index < len(digits) else 0
            guess = floats.solve(residual * 2.0**gain + digit, left)
            if not abs(guess).max() < 2.0**62:
                return None
            limb[:] = np.rint(guess)
            if len(limbs) == 1:
                return np.asarray(limb)
            residual = (residual << gain) + digit - matrix @ limb
            if largest(residual) > slack:
                return None
            report(index / len(limbs))
    if in_limbs:
        return Limbs.total((limb, gain * at) for at, limb in enumerate(limbs[::-1]))
    return _join(limbs, gain)


def _split(column: Any, bits: int, gain: int) -> tuple[Array, Array]:
    """The part of each integer above its low `bits` or so, and the rest as digits, high first."""
    if isinstance(column, Limbs) or (is_short(column) and bits > 1):
        limbs, count = Limbs.total(terms_of(column)), -(-bits // gain) if bits > 1 else 0
        low = [limbs.shifted_down(gain * at) & (2**gain - 1) for at in reversed(range(count))]
        return limbs.shifted_down(gain * count), np.array(low)
    if bits <= 1:
        return column.astype(np.int64), np.empty((0, len(column)), dtype=np.int64)
    count, width = -(-bits // gain), gain // 8
    data = b"".join(int(value).to_bytes(count * width + 8, "little") for value in column)
    octets = np.frombuffer(data, dtype=np.uint8).reshape(len(column), -1)
    digits = np.zeros((count, len(column), 8), dtype=np.uint8)
    digits[:, :, :width] = octets[:, :-8].reshape(len(column), count, width).transpose(1, 0, 2)
    return octets[:, -8:].copy().view("<i8")[:, 0], digits.view("<i8")[::-1, :, 0]


def _join(limbs: Array, gain: int) -> Array:
    """The integers that have these signed digits, high first."""
    count, size = limbs.shape
    for index in range(count - 1, 0, -1):
        limbs[index - 1] += limbs[index] >> gain
    width = max(CACHED_LIMBS // count, 1)
    blocks = (limbs[:, first : first + width] for first in range(0, size, width))
    return np.fromiter((value for block in blocks for value in _packed(block, gain)), object, size)


def _packed(limbs: Array, gain: int) -> Iterator[int]:
    """Each column as one integer: the low `gain` bits of each limb, and all of the first."""
    octets = np.ascontiguousarray(limbs[::-1].T, dtype="<i8").view(np.uint8)
    low = octets.reshape(len(octets), -1, 8)[:, :-1, : gain // 8].view(f"V{gain // 8}")
    rows = np.hstack([np.ascontiguousarray(low[:, :, 0]).view(np.uint8), octets[:, -8:]])
    data, width = rows.tobytes(), rows.shape[1]
    for at in range(0, len(data), width):
        yield int.from_bytes(data[at : at + width], "little", signed=True)


def reconstruct(near: Array, shift: int, error_bits: int) -> tuple[Array, Any]:
    """Numerators and a common denominator for fractions within 2^error_bits of near / 2^shift.

    It takes 2^shift to be well above the error times the square of that denominator.
    """
    denominator, error_bits = fmpz(1), error_bits + len(near).bit_length()

    def missing_factor(value: Any) -> Any:
        return _denominator(value * denominator, shift, error_bits + denominator.bit_length())

    for probe in (int(near.sum()), near[0], near[len(near) // 2]):
        denominator *= missing_factor(probe)
    point = 0  # `scaled` has so many bits after the point, and is right to within a few units.
    while True:
        if point < 64:
            point = min(GUARD_BITS, shift - error_bits - denominator.bit_length())
            if point < 64:
                raise stalled()
            scaled = _scaled(near, shift - point, denominator)
        misfits = np.flatnonzero((scaled + (1 << 16)) & ((1 << point) - (1 << 17)) != 0)
        if not len(misfits):
            return (scaled + (1 << 16)) >> point, denominator
        if (factor := missing_factor(near[misfits[0]])) == 1:
            raise stalled()
        denominator, point = denominator * factor, point - factor.bit_length()
        scaled = scaled * factor >> factor.bit_length()


def _scaled(near: Array, shift: int, factor: Any) -> Array:
    """Nearly each integer times the factor over 2^shift. The lowest bits are dropped first."""
    spare = max(shift - factor.bit_length(), 0)
    values = track(near.tolist(), "Clearing the denominator")
    return np.array([fmpz(each >> spare) * factor >> (shift - spare) for each in values], object)


def _denominator(numerator: Any, shift: int, error_bits: int) -> Any:
    """The first denominator in the continued fraction of top / 2^shift that fits the error."""
    above = fmpz(1) << shift
    remainder = numerator % above
    previous, current = fmpz(0), fmpz(1)
    while remainder.bit_length() > current.bit_length() + error_bits:
        quotient, rest = divmod(above, remainder)
        above, remainder = remainder, rest
        previous, current = current, previous + quotient * current
    return current
