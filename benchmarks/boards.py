"""Seeded boards for the benchmarks."""

import random

from markov_ladders import Board


def random_board(squares: int, reach: int = 50, seed: int = 1) -> Board:
    """A jump on one square in ten, up or down by at most `reach`. No jump ends on another."""
    rng = random.Random(seed)
    starts = rng.sample(range(2, squares), squares // 10)
    taken, ladders, snakes = set(starts), {}, {}
    for start in starts:
        end = start
        while end in taken:
            end = rng.randint(max(1, start - reach), min(squares - 1, start + reach))
        (ladders if end > start else snakes)[start] = end
    return Board(squares, ladders, snakes)
