"""Seeded boards for the benchmarks."""

import random
from functools import cache

from markov_ladders import Board, Game, Rules, load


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


def game(name: str, squares: int) -> Game:
    """A new game each time, so that nothing is remembered from an earlier run."""
    return Game(*_parts(name, squares))


@cache
def _parts(name: str, squares: int) -> tuple[Board, Rules]:
    if name == "steep":
        snakes = {square: 1 for square in range(2, squares) if square % 6}
        return Board(squares, snakes=snakes), Rules("classic")
    if name == "capture":
        return load("milton-bradley").board, Rules(capture=True)
    return random_board(squares, reach=squares if name == "far" else 50), Rules()
