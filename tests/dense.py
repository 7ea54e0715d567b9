"""The textbook's methods on lists of Fractions. They share nothing with the package."""

from fractions import Fraction


def solve(matrix, column):
    """By Gauss-Jordan elimination."""
    rows = [[*map(Fraction, row), value] for row, value in zip(matrix, column, strict=True)]
    for at in range(len(rows)):
        pivot = rows.pop(next(index for index in range(at, len(rows)) if rows[index][at]))
        pivot = [value / pivot[at] for value in pivot]
        rows = [[a - row[at] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows.insert(at, pivot)
    return [row[-1] for row in rows]


def reachable(matrix, start):
    found = [start]
    for state in found:
        found += [to for to, chance in enumerate(matrix[state]) if chance and to not in found]
    return set(found)


def moments(matrix, goals):
    """For each state, the means of 1, T and T^2, where a walk that meets no goal counts as 0."""
    states = range(len(matrix))
    free = [state not in goals and bool(goals & reachable(matrix, state)) for state in states]
    system = [[(i == j) - matrix[i][j] * free[i] for j in states] for i in states]

    def onward(values):
        return [free[i] * sum(matrix[i][j] * values[j] for j in states) for i in states]

    chance = solve(system, [state in goals for state in states])
    first = solve(system, onward(chance))
    return chance, first, solve(system, onward([chance[i] + 2 * first[i] for i in states]))


def after(matrix, start, steps):
    states = range(len(matrix))
    here = [Fraction(state == start) for state in states]
    for _ in range(steps):
        here = [sum(here[i] * matrix[i][j] for i in states) for j in states]
    return here


def stationary(matrix, states):
    """Of a closed class: the balance of all its states but one, and a total of 1."""
    balance = [[matrix[i][j] - (i == j) for i in states] for j in states[1:]]
    return solve([*balance, [1] * len(states)], [0] * len(balance) + [1])
