"""Horizons that sum a linear recurrence to infinity, from finitely many of its terms.

Each walk's sequences are made of powers r^t of the chain's roots, and of 1. So a product of K of
them is made of powers of products of up to K roots. If A(z) is the polynomial with a factor
1 - r z for each such product, then g has the generating function N / A, and N = g A is finite.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from flint import acb, acb_poly, arb, ctx, fmpq, fmpq_poly, fmpq_series, fmpz

from .chain import Array
from .closed_form import ClosedForm, Term
from .generating import Generating
from .horizons import ArrayHorizon, Walker
from .precision import Level, Real, give_or_take, multiplication_seconds
from .stepping import Steps

WORK = "summing over all the players"


def quotient_moment(above: Sequence[Real], below: Sequence[Real]) -> Real:
    """The sum of t^p g(t), given such sums for g * below and for below, for each power up to p."""
    found: list[Real] = []
    for power, top in enumerate(above):
        known = sum(math.comb(power, k) * found[k] * below[power - k] for k in range(power))
        found.append((top - known) / below[0])
    return found[-1]


class Extrapolated(ArrayHorizon):
    """The part that both kinds share: weights that turn the known terms into the sums of N."""

    def __init__(self, annihilator: list[Any], terms: int) -> None:
        padded = np.array(annihilator + [0] * (terms - len(annihilator)), dtype=object)
        self._times = np.arange(terms).astype(object)
        self._partial = [(padded * self._times**k).cumsum()[::-1] for k in range(3)]

    def _sums(self, sequence: Array, power: int) -> tuple[list[Any], list[Any]]:
        times, partial = self._times, self._partial
        weights = (
            sum(math.comb(p, k) * times ** (p - k) * partial[k] for k in range(p + 1))
            if p
            else partial[0]
            for p in range(power + 1)
        )
        return [sequence @ each for each in weights], [column[0] for column in partial]


class ExactHorizon(Extrapolated):
    """Fractions for a small chain. Terms are integers over one denominator, the same for all."""

    def __init__(self, function: Generating, starts: Sequence[int], level: Level) -> None:
        seats, roots = len(starts), function.denominator.degree()
        degree = math.comb(roots + seats, seats) - 1
        terms = degree + function.length + seats + 1
        bits = float(terms * function.growth * seats)
        self.product_seconds = terms * multiplication_seconds(bits)
        level.afford(WORK, 20 * seats * self.product_seconds, terms * bits * 10)
        super().__init__(_symmetric_power(function, seats, degree).numer().coeffs(), terms)
        series = {start: function.series(start, terms) for start in set(starts)}
        unit = fmpz(math.lcm(*(int(poly.denom()) for poly in series.values())))
        self._unit = unit**seats
        self.walkers = {}
        for start, poly in series.items():
            scaled = (poly * unit).numer()
            now = np.array([scaled[time] for time in range(terms)], dtype=object)
            self.walkers[start] = self.walker(now, np.subtract(unit, now.cumsum()))

    def total(self, sequence: Array, power: int = 0) -> Real:
        above, below = self._sums(sequence, power)
        return quotient_moment([fmpq(top, self._unit) for top in above], below)


@contextmanager
def _series_of(terms: int) -> Iterator[None]:
    usual, ctx.cap = ctx.cap, terms
    try:
        yield
    finally:
        ctx.cap = usual


def _symmetric_power(function: Generating, seats: int, degree: int) -> fmpq_poly:
    """A, from Newton's identities: first the roots' power sums, then those of their products."""
    bottom = function.denominator
    logarithmic = Generating({0: -bottom.derivative().left_shift(1)}, bottom)
    sums = logarithmic.series(0, seats * degree + 1).coeffs() + [fmpq(0)] * (seats * degree)
    exponent = [fmpq(0)]
    for power in range(1, degree + 1):
        complete = [fmpq(1)]
        for k in range(1, seats + 1):
            parts = ((sums[j * power] + 1) * complete[k - j] for j in range(1, k + 1))
            complete.append(sum(parts, fmpq(0)) / k)
        exponent.append((1 - complete[-1]) / power)
    with _series_of(degree + 1):
        return fmpq_poly(fmpq_series(exponent).exp().coeffs())


class SlowHorizon(Extrapolated):
    """Balls for a very long game, in which only a few roots still matter after a short head.

    A stand-in for each walk follows it through the head, and then only those slow roots. The
    stand-ins are summed to infinity, and their distance from the real walks widens the result.
    """

    def __init__(
        self, form: ClosedForm, seats: Sequence[tuple[int, Steps]], steps: int, level: Level
    ) -> None:
        self._seats, self._steps = len(seats), steps
        head, slow = _split(form, len(seats), level)
        roots = [root for root, _ in (form.roots[index] for index in slow)]
        middles = [
            copy
            for root, multiplicity in (form.roots[index] for index in slow)
            for copy in [root.mid(), root.mid().conjugate(exact=True)][: 1 if root.imag == 0 else 2]
            * multiplicity
        ]
        degree = math.comb(len(middles) + len(seats), len(seats)) - 1
        terms = head + degree + len(seats) + 2
        self.bits = level.bits + (degree + 4) * (steps.bit_length() + 4) + 128
        self.product_seconds = 2 * terms * multiplication_seconds(self.bits)
        level.afford(WORK, 40 * self.product_seconds + terms * len(seats[0][1].chain) * 1e-5)
        self.walkers: dict[int, Walker] = {}
        self._distance = arb(0)
        for start, record in dict(seats).items():
            record.reach(head)
            kept = [term for term in form.terms[start] if any(term.root is it for it in roots)]
            self._distance += _distance(form, start, kept, record.now[:head])
            with ctx.workprec(self.bits):
                tail = [_stand_in(kept, time - form.first) for time in range(head, terms)]
                now = np.array([value.mid() for value in record.now[:head]] + tail, dtype=object)
                self.walkers[start] = self.walker(now, 1 - now.cumsum())
        with ctx.workprec(self.bits):
            products = combinations_with_replacement([acb(1), *middles], len(seats))
            reverse = acb_poly.from_roots([math.prod(each) for each in products][1:])
            super().__init__([c.real for c in reversed(reverse.coeffs())], terms)

    def total(self, sequence: Array, power: int = 0) -> Real:
        distance = self._distance * (1 + self._distance) ** self._seats
        error = 2 * self._seats**2 * distance * (2 * self._steps) ** power
        return give_or_take(quotient_moment(*self._sums(sequence, power)), error)


def _stand_in(terms: list[Term], elapsed: int) -> arb:
    parts = (it.now.mid() * it.root.mid() ** elapsed * math.comb(elapsed, it.order) for it in terms)
    return sum((part.real for part in parts), arb(0))


def _mass(size: arb, root: acb, order: int, head: int, first: int) -> arb:
    """A bound on the sum, from `head` on, of size t^(order + 2) |root|^(t - first)."""
    ratio, power = abs(root).upper(), order + 2
    return (
        size
        * ratio ** (head - first)
        * head**power
        * math.factorial(power)
        / (1 - ratio) ** (power + 1)
    )


def _split(form: ClosedForm, seats: int, level: Level) -> tuple[int, list[int]]:
    """The cheapest head, and which roots still matter after it."""
    tolerance = arb((1, -level.bits))
    options = []
    with ctx.workprec(form.bits):
        for head in (form.first + 64 * 2**k for k in range(11)):
            slow = [
                index
                for index, (root, _) in enumerate(form.roots)
                if any(
                    not _mass(abs(it.now), root, it.order, head, form.first) < tolerance
                    for terms in form.terms.values()
                    for it in terms
                    if it.root is root
                )
            ]
            count = sum(m * (1 if r.imag == 0 else 2) for r, m in (form.roots[i] for i in slow))
            degree = math.comb(count + seats, seats)
            options.append(((head + degree) * (100 + degree**1.4), head, slow))
    return min(options)[1:]


def _distance(form: ClosedForm, start: int, kept: list[Term], head: list[arb]) -> arb:
    """A bound on the sum of t^2 |p(t) - stand-in(t)|."""
    with ctx.workprec(form.bits):
        total = sum((value.rad() * time**2 for time, value in enumerate(head)), arb(0))
        for term in form.terms[start]:
            size = abs(term.now)
            if any(term is it for it in kept):
                wobble = size * term.root.rad() / abs(term.root).lower()
                total += _mass(wobble, term.root, term.order + 1, len(head), form.first)
                size = term.now.rad()
            total += _mass(size, term.root, term.order, len(head), form.first)
        return total
