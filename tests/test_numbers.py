"""Numbers print proven digits only, at any length."""

import copy
import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_ladders import Approximate, Exact, load
from markov_ladders.basics.numbers import to_decimal

from .helpers import holds


@given(
    st.fractions(0, 10**6),
    st.fractions(0, 1),
    st.integers(-30, 30),
    st.integers(0, 20),
    st.sampled_from([-1, 1]),
)
def test_every_printed_digit_is_right_at_either_end_of_the_bound(
    middle, share, power, sharpness, side
):
    middle, radius = middle * Fraction(10) ** power, share * Fraction(10) ** (power - sharpness)
    assert holds(Approximate(middle, radius), middle + side * radius)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (100, "100"),
        (Fraction(7, 3), "2.33333333333"),
        (1 - Fraction(1, 10**15), "1.00000000000"),
        (10**19, "1e+19"),
        (Fraction(1, 3 * 10**9), "3.33333333333e-10"),
    ],
)
def test_a_fraction_rounds_to_twelve_digits(value, text):
    assert to_decimal(Fraction(value), Fraction(0), 12) == text


def test_a_long_fraction_prints_and_so_does_what_is_made_of_it():
    win = load("milton-bradley").odds(2).win[0]
    assert win.denominator > 10**4300
    assert str(1 - win).partition("/")[2] == str(win).partition("/")[2]
    assert (f"{win:.4f}", repr(win)[:9], f"{win}") == ("0.5079", "Fraction(", str(win))


@pytest.mark.parametrize("number", [Exact(1, 3), Approximate(Fraction(1, 3), Fraction(1, 10**6))])
def test_numbers_survive_copying(number):
    for other in (copy.deepcopy(number), pickle.loads(pickle.dumps(number))):
        assert (other, other.decimal, other.error) == (number, number.decimal, number.error)
