"""The Game of the Goose for two. It is drawn if one is in the well and the other in prison.

The rules are the Dutch ones of the model in mCRL2's examples. See Groote, Wiedijk and Zantema,
"A Probabilistic Analysis of the Game of the Goose", SIAM Review 58 (2016).
"""

from collections import Counter
from fractions import Fraction
from itertools import product

from markov_ladders import Chain

LAST, INN, WELL, PRISON = 63, 19, 31, 52
GEESE = {5, 9, 14, 18, 23, 27, 32, 36, 41, 45, 50, 54, 59}
SENT = {6: 12, 42: 30, 58: 0}  # the bridge, the maze and death
OPENINGS = {(4, 5): 53, (3, 6): 26}
THROWS = Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=2))


def walk(square, steps):
    """A piece bounces back from the last square, and a goose repeats its move."""
    square += steps
    if square > LAST:
        square, steps = 2 * LAST - square, -steps
    return walk(square, steps) if square in GEESE else SENT.get(square, square)


def turn(state):
    """A piece is its square, and whether it has yet to sit out a turn at the inn."""
    if isinstance(state, str):
        return {}
    seat, (square, is_resting), other = state
    if {square, other[0]} == {WELL, PRISON}:
        return {"a draw": 1}
    if is_resting or (square in (WELL, PRISON) and square != other[0]):
        return {(3 - seat, other, (square, False)): 1}
    ways = Counter()
    for dice, count in THROWS.items():
        end = OPENINGS[dice] if square == 0 and dice in OPENINGS else walk(square, sum(dice))
        is_taken = end == other[0] and end not in (WELL, PRISON)
        piece = (square, False) if is_taken else (end, end == INN)
        ways[f"seat {seat} wins" if end == LAST else (3 - seat, other, piece)] += count
    return {following: Fraction(count, 36) for following, count in ways.items()}


if __name__ == "__main__":
    chain = Chain.explore((1, (0, False), (0, False)), turn)
    for end, chance in sorted(chain.absorption().items()):
        print(f"{end}: {chance.decimal}")
