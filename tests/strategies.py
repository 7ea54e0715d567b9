"""Boards, rules and chains for Hypothesis, drawn part by part so that a failure shrinks."""

from fractions import Fraction

from hypothesis import reject
from hypothesis import strategies as st

from markov_ladders import Board, Game, InputError, Rules

DICE = [2, 6, 4, "2d3", [0, 1, 1, 3], {1: "1/3", 2: 0.5, 5: 2}]
RULES = {
    "die": DICE,
    "overshoot": ["bounce", "stay", "win", "wrap", 1],
    "roll_again": [[], [2], [1, 6]],
    "streak_limit": [1, 2, 3],
    "streak_penalty": ["none", "undo", "restart", 1],
    "start": [1],
    "enter_on": [[1, 2]],
    "chain_jumps": [False],
    "jump_after_bounce": [False],
    "ladder_chance": ["1/2"],
    "snake_chance": ["1/3"],
    "shields": [1],
    "jump_ends_turn": [True],
    "choose_die": [{"small": 2, "big": 4}],
}


def specials(squares):
    moves = ["forward 1", "back 2", "to 1", f"to 1..{squares - 1}"]
    effects = st.sampled_from(["miss 1", "again", "trap", "miss 2", *moves])
    cards = st.dictionaries(effects | st.just("nothing"), st.integers(1, 3), min_size=2, max_size=3)
    return effects | cards


@st.composite
def boards(draw, most):
    squares = draw(st.integers(4, most))
    places = st.lists(st.integers(2, squares - 1), unique=True, max_size=squares // 2)
    jumps, special = {}, {}
    for square in draw(places):
        if draw(st.integers(0, 2)) < 2:
            end = draw(st.integers(0, squares - 1))
            jumps[square] = end + (end >= square)
        else:
            special[square] = draw(specials(squares))
    try:
        return Board(squares, special=special).with_jumps(jumps)
    except InputError:
        reject()


@st.composite
def games(draw, most, **fixed):
    """A small board, with up to five rules changed."""
    names = draw(st.lists(st.sampled_from(list(RULES)), unique=True, max_size=5))
    rules = {name: draw(st.sampled_from(RULES[name])) for name in names}
    try:
        game = Game(draw(boards(most)), Rules(**rules | fixed))
        game.length().shortest()  # A choice of dice is refused here if no choice can finish.
    except InputError:
        reject()
    return game


@st.composite
def with_seats(draw, games):
    """The second seat may have one rule of its own."""
    game, name = draw(games), draw(st.sampled_from([None, *RULES]))
    seats = {2: {name: draw(st.sampled_from(RULES[name]))}} if name else None
    try:
        seated = Game(game.board, game.rules, seats=seats)
        Game(game.board, seated.rules.of_seat(2)).length().shortest()
    except InputError:
        reject()
    return seated


def rows(size):
    """One state's chances. A weight may be far too long for a float or a machine integer."""
    weights = st.integers(1, 4) | st.sampled_from([10**6, 10**25])
    chosen = st.dictionaries(st.integers(0, size - 1), weights, min_size=1, max_size=3)
    return chosen.map(
        lambda row: [Fraction(row.get(state, 0), sum(row.values())) for state in range(size)]
    )


def absorbing_row(state, size):
    return [Fraction(other == state) for other in range(size)]


@st.composite
def matrices(draw, most=7):
    """Any transition matrix, which may have cycles, closed classes and absorbing states."""
    size = draw(st.integers(1, most))
    moving = size - draw(st.integers(0, min(size, 2)))
    matrix = [draw(rows(size)) for _ in range(moving)]
    return matrix + [absorbing_row(state, size) for state in range(moving, size)]


@st.composite
def decision_processes(draw, most=4):
    """For each state, the rows of its actions. One more state, the last, is the goal."""
    states = draw(st.integers(1, most))
    return [draw(st.lists(rows(states + 1), min_size=1, max_size=3)) for _ in range(states)]
