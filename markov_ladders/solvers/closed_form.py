"""The chance of finishing at any time, however late, from the poles of the generating function.

For t >= t0 and e = t - t0, p(t) is the sum of the residues of w^e N(w) / C(w), where C is Q
reversed. A root r of multiplicity m gives the terms c_k binomial(e, k) r^e, for k < m. Dividing
by 1 - w once more sums the tail.
"""

import math
from typing import Any, NamedTuple

from flint import acb, acb_poly, arb, arb_series, ctx, fmpz_poly

from .generating import Generating
from .precision import give_or_take
from .stepping import Moment


class Term(NamedTuple):
    """The real part of c binomial(e, order) root^e, with a c for p(t) and one for its tail."""

    root: acb
    order: int
    now: acb
    alive: acb


def seconds(degree: int, bits: int) -> float:
    """An estimate for a `ClosedForm`."""
    return 0.01 + 3e-7 * float(degree**3) * (1 + bits / 2000)


class ClosedForm:
    """Of a conjugate pair of roots only the upper is kept, with twice its coefficients."""

    def __init__(self, function: Generating, bits: int) -> None:
        self.function, self.bits = function, bits
        degree = function.denominator.degree()
        self.first = max(function.length - 1 - degree, 0) + 1
        reverse = fmpz_poly(function.denominator.coeffs()[::-1])
        with ctx.workprec(bits):
            self.roots = [(root, m) for root, m in reverse.complex_roots() if not root.imag < 0]
            self.terms: dict[int, list[Term]] = {}
            for start, top in function.numerators.items():
                flipped = fmpz_poly([top[k] for k in reversed(range(degree + self.first))])
                self.terms[start] = [
                    term for root, m in self.roots for term in _terms(flipped, reverse, root, m)
                ]

    def moment(self, start: int, time: int) -> Moment:
        """The walk at a time from `first` on."""
        elapsed = time - self.first
        with ctx.workprec(self.bits):
            now, alive, tiny = arb(0), arb(0), arb((1, -self.bits))
            terms = self.terms[start]
            sizes = [abs(term.root).upper() ** elapsed for term in terms]
            floor = max((size.mid() for size in sizes), default=tiny) * tiny
            for term, size in zip(terms, sizes, strict=True):
                power: Any = term.root**elapsed if size > floor else acb(arb(0, size), arb(0, size))
                power *= math.comb(elapsed, term.order)
                now += (term.now * power).real
                alive += (term.alive * power).real
            return self._moment(start, now, alive)

    def _moment(self, start: int, now: Any, alive: Any) -> Moment:
        finish = self.function.finish(start)
        return Moment(now, arb(finish) - alive, arb(1 - finish) + alive, alive)

    def smooth(self, start: int, around: arb, low: int, high: int) -> Moment:
        """Taylor series in t about `around`, which hold at each whole time from low to high.

        Positive roots give smooth terms. The others oscillate, and widen the constant term.
        """
        elapsed = arb_series([around - self.first, 1], prec=3)
        now, alive = arb_series([], prec=3), arb_series([], prec=3)
        now_noise, alive_noise = arb(0), arb(0)
        for term in self.terms[start]:
            size = abs(term.root).upper() ** (low - self.first) * math.comb(high, term.order)
            if term.root.imag == 0 and term.root.real > 0 and size > arb((1, -self.bits)):
                shape = (elapsed * term.root.real.log()).exp()
                for k in range(term.order):
                    shape = shape * (elapsed - k) / (k + 1)
                now, alive = now + shape * term.now.real, alive + shape * term.alive.real
            else:
                now_noise += abs(term.now) * size
                alive_noise += abs(term.alive) * size
        return self._moment(
            start, now + give_or_take(0, now_noise), alive + give_or_take(0, alive_noise)
        )


def _terms(top: fmpz_poly, bottom: fmpz_poly, root: acb, multiplicity: int) -> list[Term]:
    """Expand top / bottom and w top / ((1 - w) bottom) about the root, and read the residues."""
    above = _taylor(top, root, multiplicity)
    below = _taylor(bottom, root, 2 * multiplicity)[multiplicity:]
    now = _divide(above, below)
    shifted = [root * now[k] + (now[k - 1] if k else 0) for k in range(multiplicity)]
    alive = _divide(shifted, [1 - root, acb(-1)] + [acb(0)] * multiplicity)
    twice = 1 if root.imag == 0 else 2
    return [
        Term(root, k, twice * now[-1 - k] / root**k, twice * alive[-1 - k] / root**k)
        for k in range(multiplicity)
    ]


def _taylor(poly: fmpz_poly, point: acb, terms: int) -> list[acb]:
    found = []
    for k in range(terms):
        found.append(acb_poly(poly)(point) / math.factorial(k))
        poly = poly.derivative()
    return found


def _divide(above: list[acb], below: list[acb]) -> list[acb]:
    found: list[acb] = []
    for k, coefficient in enumerate(above):
        found.append((coefficient - sum(below[k - j] * found[j] for j in range(k))) / below[0])
    return found
