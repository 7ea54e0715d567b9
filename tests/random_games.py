"""Small games under a random mix of special squares and of all the rules."""

import random

from markov_ladders import Board, Game, InputError, Rules

from .helpers import random_game

DICE = [2, 3, 6, "2d2", [1, 2, -1], [0, 1, 4, -3], {1: 2, 3: "1/2"}]


def _effect(rng, squares):
    low, high = sorted(rng.sample(range(squares + 1), 2))
    steps = rng.randint(1, 5)
    moving = [f"to {low}", f"to {high}", f"to {low}..{high}", f"forward {steps}", f"back {steps}"]
    return rng.choice([*moving, "again", "again", "miss 1", "miss 2", "nothing"])


def _special(rng, squares):
    if rng.random() < 0.6:
        return _effect(rng, squares)
    card = {_effect(rng, squares): rng.randint(1, 3) for _ in range(3)}
    return card | ({"trap": 1} if rng.random() < 0.2 else {})


def _some_rules(rng, squares, share):
    rules = {
        "ladder_chance": rng.choice(["1/2", "2/3", 0]),
        "snake_chance": rng.choice(["1/2", "3/4"]),
        "shields": rng.randint(1, 2),
        "jump_ends_turn": True,
        "climb": "best",
        "start": rng.randint(0, 3),
        "die": rng.choice(DICE),
        "choose_die": dict(zip("ab", rng.sample(DICE, 2), strict=True)),
        "overshoot": rng.randint(0, squares),
        "streak_penalty": rng.randint(0, 3),
    }
    return {name: value for name, value in rules.items() if rng.random() < share}


def special_game(seed, most=12, **fixed):
    """Seat 2 may have rules of its own."""
    rng = random.Random(seed)
    while True:
        plain = random_game(rng.random(), most)
        board, squares = plain.board, plain.board.squares
        free = sorted({*range(1, squares)} - {*board.jumps, *board.cards})
        places = rng.sample(free, min(len(free), rng.randint(1, 4)))
        rules = plain.rules.to_dict() | _some_rules(rng, squares, 0.3)
        if rng.random() < 0.5:
            rules["seats"] = {2: _some_rules(rng, squares, 0.25)}
        try:
            special = {square: _special(rng, squares) for square in places}
            board = Board(**board.to_dict() | {"special": special})
            game = Game(board, Rules(**rules | fixed))
            game.simulate(1, players=2)  # Some games are refused only when they are built.
            game.length().finish()
        except InputError:
            continue
        return game
