"""Seeded boards for the benchmarks."""

import random
from collections.abc import Callable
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


def new_game(name: str, squares: int) -> Game:
    """A new game each time, so that nothing is remembered from an earlier run."""
    return Game(*_parts(name, squares))


def walk(game: Game) -> Callable[[int], dict[int, float]]:
    """A user's step function for the board, with one trap half way, and a six-sided die."""
    last, jumps = game.board.squares, dict(game.board.jumps)
    trap = next(square for square in range(last // 2, last) if square not in jumps)

    def step(square: int) -> dict[int, float]:
        if square in (last, trap):
            return {}
        rests = [min(jumps.get(square + face, square + face), last) for face in range(1, 7)]
        return {rest: rests.count(rest) / 6 for rest in rests}

    return step


@cache
def _parts(name: str, squares: int) -> tuple[Board, Rules]:
    if name == "steep":
        snakes = {square: 1 for square in range(2, squares) if square % 6}
        return Board(squares, snakes=snakes), Rules("classic")
    if name == "special":
        board = load("milton-bradley").board
        effects = ["again", "back 3", "forward 4", "miss 2", {"forward 2": 1, "to 1..29": 1}]
        return board.replace(
            special=dict(zip((3, 13, 23, 33, 43, 53, 63, 74, 83, 92), effects * 2, strict=True))
        ), Rules()
    if name == "capture":
        return load("milton-bradley").board, Rules(capture=True)
    return random_board(squares, reach=squares if name == "far" else 50), Rules()
