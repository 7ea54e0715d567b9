"""Which of three dice to throw on each square: a course project at UCLouvain (LSINF2275, 2021).

Two lanes lead to the goal. A bolder die moves further, but is likelier to trigger a square.
"""

from collections import Counter
from fractions import Fraction

from markov_ladders import Chain

GOAL, FORK = 15, 3
SLOW, FAST = [*range(1, 11), GOAL], [1, 2, 3, *range(11, 16)]
PLAIN, RESTART, BACK, PRISON, GAMBLE = range(5)
TRIGGER = {1: 0, 2: Fraction(1, 2), 3: 1}  # Die n moves 0 to n, and triggers with this chance.


def lane_of(square):
    return FAST if square > 10 else SLOW


def landings(square, die, circle):
    lanes = [SLOW, FAST] if square == FORK else [lane_of(square)]
    for lane in lanes:
        for steps in range(die + 1):
            place = lane.index(square) + steps
            landing = lane[place % len(lane) if circle else min(place, len(lane) - 1)]
            yield landing, Fraction(1, len(lanes) * (die + 1))


def triggered(square, kind):
    """The states that may follow, each as likely as another."""
    lane = lane_of(square)
    return {
        PLAIN: [square],
        RESTART: [1],
        BACK: [lane[max(lane.index(square) - 3, 0)]],
        PRISON: [("in prison", square)],
        GAMBLE: range(1, GOAL + 1),
    }[kind]


def best_policy(layout, circle, start=1):
    """`layout` has the kind of each square from 1. With `circle`, the goal must be hit exactly."""

    def throw(square, die):
        chances = Counter()
        for landing, chance in landings(square, die, circle):
            chances[landing] += chance * (1 - TRIGGER[die])
            for state in (states := triggered(landing, layout[landing - 1])):
                chances[state] += chance * TRIGGER[die] / Fraction(len(states))
        return chances

    def actions(state):
        if isinstance(state, tuple):
            return {"wait": {state[1]: 1}}
        return {} if state == GOAL else {die: throw(state, die) for die in TRIGGER}

    return Chain.best_policy(start, actions)


if __name__ == "__main__":
    layout = [PLAIN] * GOAL
    layout[6], layout[8], layout[12] = BACK, PRISON, RESTART
    policy = best_policy(layout, circle=True)
    for square in range(1, GOAL):
        print(f"{square:2}: die {policy.choice[square]}, {policy.mean[square]:.4f} turns left")
