"""The sum of the residues of W / (A C) at the roots of C, as a fraction.

With U = W / A modulo C, the sum is U's top coefficient over C's. U solves the Sylvester system
W = U A + V C, so by Cramer's rule it is made of integers over the resultant of A and C. Both are
found modulo enough primes to prove them.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly, nmod_poly

from ...basics.progress import track
from ..distribution.generating import GeneratingFunction
from ..modular import Remainders, primes, reductions
from ..precision import costs


class _Image(NamedTuple):
    """Modulo one prime: C, the resultant times 1 / A modulo C, and the resultant."""

    prime: int
    modulus: nmod_poly
    inverse: nmod_poly
    resultant: Any


def _reversed(poly: fmpz_poly, length: int) -> fmpz_poly:
    return fmpz_poly([poly[k] for k in reversed(range(length))])


def _reductions(poly: fmpq_poly, moduli: list[int]) -> Iterator[nmod_poly]:
    """Modulo primes that do not divide its denominator, which rides along as a coefficient."""
    for both in reductions(poly.numer().left_shift(1) + poly.denom(), moduli):
        yield both.right_shift(1) * (1 / both[0])


class Residues:
    """For one A, and C the reversed denominator of `own`. Any W of bounded degree may follow."""

    def __init__(self, annihilator: fmpz_poly, own: GeneratingFunction, terms: int) -> None:
        self._degree = own.length
        self._modulus = _reversed(own.denominator, self._degree + 1)
        self._lead, self._terms = own.denominator[0], terms
        self._powers: list[fmpq_poly] = []
        self._annihilator = self._shortened(fmpq_poly(annihilator))
        # The roots of C are inside the unit circle, where A is at most the sum of its coefficients.
        largest = sum(abs(coefficient) for coefficient in annihilator.coeffs())
        self._resultant_bits = terms * self._lead.bit_length() + self._degree * largest.bit_length()
        self._unused, self._images = primes(), list[_Image]()
        self._tree: Remainders | None = None
        self._resultant: fmpz | None = None

    def _shortened(self, poly: fmpq_poly) -> fmpq_poly:
        """The same modulo C. Pieces are joined in pairs, which keeps the fractions short.

        Reducing lengthens the coefficients, so a short polynomial is left for each prime to reduce.
        """
        if len(poly) <= 4 * self._degree + 8:
            return poly
        modulus, width = fmpq_poly(self._modulus), self._degree
        above = poly.numer().coeffs()
        pieces = [fmpq_poly(above[at : at + width]) for at in range(0, len(above), width)]
        for level in track(range((len(pieces) - 1).bit_length()), "Reducing the polynomials"):
            if level == len(self._powers):
                power = self._powers[-1] ** 2 if level else fmpq_poly([0] * width + [1])
                self._powers.append(power % modulus)
            pairs = zip(pieces[::2], pieces[1::2], strict=False)
            joined = [(low + high * self._powers[level]) % modulus for low, high in pairs]
            pieces = joined + pieces[2 * len(joined) :]
        return pieces[0] / poly.denom()

    def _prepare(self, count: int) -> None:
        """A prime is passed over if it divides the resultant, or C's top coefficient."""
        usable = (prime for prime in self._unused if self._lead % prime)
        while moduli := list(islice(usable, count - len(self._images))):
            quotients = _reductions(self._annihilator, moduli)
            for prime, reduced in zip(
                track(moduli, "Inverting modulo primes"), quotients, strict=True
            ):
                lead = int(self._lead % prime)
                modulus = nmod_poly(self._modulus, prime) * pow(lead, -1, prime)
                if resultant := modulus.resultant(reduced) * pow(lead, self._terms, prime):
                    inverse = reduced.xgcd(modulus)[1] * resultant
                    self._images.append(_Image(prime, modulus, inverse, resultant))

    def total(self, numerator: fmpq_poly, own: fmpz_poly, most_bits: int) -> fmpq:
        """For W = numerator times `own` reversed. The sum must be below 2^most_bits."""
        scale = numerator.denom()
        bits = self._resultant_bits + self._lead.bit_length() + scale.bit_length() + most_bits + 2
        count = bits // (costs.PRIME_BITS - 1) + 1
        if self._tree is None or count > len(self._images):
            self._prepare(count + count // 200)  # The spare primes save a new tree for each sum.
            self._tree = Remainders([image.prime for image in self._images])
        if self._resultant is None:
            self._resultant = self._tree.combine([fmpz(int(at.resultant)) for at in self._images])
        product = self._shortened(fmpq_poly(numerator.numer() * _reversed(own, self._degree)))
        reduced = _reductions(product, [image.prime for image in self._images])
        images = track(self._images, "Summing modulo primes")
        residues = [
            fmpz(int((poly * image.inverse % image.modulus)[self._degree - 1]))
            for image, poly in zip(images, reduced, strict=True)
        ]
        return fmpq(self._tree.combine(residues), self._resultant * self._lead * scale)
