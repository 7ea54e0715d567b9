"""The best choice in each state: which die to throw, or whether to climb."""

from typing import NamedTuple

from ..basics.display import Result
from ..basics.errors import InputError, option
from ..basics.numbers import Number
from ..chain.precision.ladder import AccuracyRequest, evaluate
from .compiled import CompiledGame, Subject

AT_A_LADDER = ("climb", "decline")


class Choice(NamedTuple):
    """`means` has the expected turns, this one included, under each option."""

    choice: str
    means: dict[str, Number]


class Strategy(dict[str, Choice], Result):
    """By the label of each state that has a choice, and that some way of playing can reach."""

    subject: Subject
    mean: Number


def strategy(compiled: CompiledGame, request: AccuracyRequest) -> Strategy:
    choices, start = compiled.choices, compiled.rules.start
    if choices is None:
        raise InputError(
            "this game has no choice to make. Give a choice of dice, as in "
            f"{option('choose_die', '6 --choose-die 3', python='[6, 3]')}, or on a board with "
            f"ladders {option('climb', 'best')}."
        )
    table, first = choices.table, choices.process.first_action
    states = choices.deciding[
        table.turns.reachable([table.state(start)])[choices.deciding]
    ].tolist()
    names = [
        AT_A_LADDER if table.states.stage[state] else list(compiled.rules.dice) for state in states
    ]
    actions = [
        first[state] + at
        for state, own in zip(states, names, strict=True)
        for at in range(len(own))
    ]
    actions.append(choices.best.actions[table.state(start)])
    means = iter(evaluate(lambda precision: choices.best.values(actions, precision), request))
    found = Strategy(
        (
            table.label(state),
            Choice(own[choices.options[state]], {name: next(means) for name in own}),
        )
        for state, own in zip(states, names, strict=True)
    )
    found.subject, found.mean = Subject(compiled, (start,)), next(means)
    return found
