"""The general tools, each used as well as we know how. Every one is an optional dependency."""

import re
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
from scipy.sparse import csc_array, eye_array
from scipy.sparse.linalg import spsolve

from markov_ladders import Game

from .boards import walk


def _rolls(game: Game) -> tuple[np.ndarray, np.ndarray]:
    """Where each roll of a d6 leads from each square, and the sixths of a turn that it costs."""
    last = game.board.squares
    jump = np.arange(last + 1)
    for part in (game.board.ladders, game.board.snakes):
        jump[list(part)] = list(part.values())
    here = np.arange(last)[:, None]
    target = here + np.arange(1, 7)
    if game.rules.overshoot == "stay":
        return np.where(target > last, here, jump[np.minimum(target, last)]), np.full(last, 6)
    rest = jump[np.where(target > last, 2 * last - target, target)]
    return rest, 5 + (rest[:, 5] == last)


def scipy_mean(game: Game, ordering: str) -> float:
    """The few lines that people write: fast, and with no word on their error."""
    rest, sixths = _rolls(game)
    last = len(rest)
    entries = np.full(rest.size, 1 / 6), (np.repeat(np.arange(last), 6), rest.ravel())
    rolls = csc_array(entries, shape=(last, last + 1))[:, :last]
    return float(spsolve(eye_array(last, format="csc") - rolls, sixths / 6, ordering)[0])


def scipy_explore(game: Game, ordering: str) -> float:
    """A search with a dict, and then one sparse solve."""
    step, states, index, entries = walk(game), [0], {0: 0}, []
    for row, state in enumerate(states):
        for following, chance in step(state).items():
            if following not in index:
                index[following] = len(states)
                states.append(following)
            entries.append((chance, row, index[following]))
    chances, rows, columns = zip(*entries, strict=True)
    moves = csc_array((chances, (rows, columns)), shape=(len(states),) * 2)
    goal = np.arange(len(states)) == index[game.board.squares]
    return float(spsolve(eye_array(len(states), format="csc") - moves, goal * 1.0, ordering)[0])


def sympy_mean(game: Game, method: str) -> Fraction:
    from sympy import QQ, ZZ
    from sympy.polys.matrices import DomainMatrix

    rest, sixths = _rolls(game)
    last = len(rest)
    rows = {square: {square: 6, last: int(sixths[square])} for square in range(last)}
    for square, targets in enumerate(rest.tolist()):
        for target in (target for target in targets if target < last):
            rows[square][target] = rows[square].get(target, 0) - 1
    entries = {i: {j: ZZ(entry) for j, entry in row.items() if entry} for i, row in rows.items()}
    reduced, _ = DomainMatrix(entries, (last, last + 1), ZZ).rref(method=method)
    mean = reduced.convert_to(QQ)[0, last].element
    return Fraction(int(mean.numerator), int(mean.denominator))


def storm_mean(game: Game, solver: str) -> Callable[[], tuple[object, float]]:
    return _storm(game.matrix("roll").export("prism"), 'R{"turns"}=? [F "finished"]', solver)


def storm_odds(game: Game, solver: str, step: str) -> Callable[[], tuple[object, float]]:
    return _storm(two_players(game, step), 'P=? [F "finished"]', solver)


def two_players(game: Game, step: str) -> str:
    """Our export of one piece, a renamed copy of it, and a module that makes them take turns."""
    one = game.matrix(expand=step == "expanded").export("prism")
    goal = re.findall(r'"finished" = s=(\d+)', one)[0]
    within = re.findall(r"\[roll\] s=(\d+)", one)
    idle = {piece: " & ".join(f"{piece}!={state}" for state in within) for piece in "st"}
    return f"""{one[: one.index("rewards")]}
module rival = game [s=t, turn=turn2, roll=roll2] endmodule
module order
  last : [1..2] init 2;
  [turn] last=2 & {idle["t"]} -> (last'=1);
  [turn2] last=1 & {idle["s"]} -> (last'=2);
  [roll] s!={goal} -> true;
  [roll2] t!={goal} -> true;
endmodule
"""


def capture_model(game: Game, players: int) -> str:
    """The game with capture, roll by roll, for a d6 whose six rolls again. It stops at a win."""
    rest, last, seats = _rolls(game)[0], game.board.squares, range(1, players + 1)
    lines = ["dtmc", "module game", f"mover : [1..{players}] init 1;"]
    lines += [f"p{seat} : [0..{last}] init 0;" for seat in seats]
    playing = " & ".join(f"p{seat}<{last}" for seat in seats)
    for seat, square in product(seats, range(last)):
        updates = [
            f"1/6:(p{seat}'={to}) & (mover'={seat if face == 6 else seat % players + 1})"
            + "".join(
                f" & (p{other}'=p{other}={to} ? 0 : p{other})" for other in seats if other != seat
            )
            for face, to in enumerate(rest[square].tolist(), start=1)
        ]
        lines.append(f"[] p{seat}={square} & mover={seat} & {playing} -> {' + '.join(updates)};")
    return "\n".join([*lines, "endmodule", f'label "finished" = p1={last};'])


def storm_sound_win(game: Game, players: int, precision: float) -> float:
    """Seat 1's chance alone, by a method whose error is bounded."""
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "game.prism")).write_text(capture_model(game, players))
        parsed = stormpy.parse_prism_program(path, simplify=False)
    asked = stormpy.parse_property('P=? [F "finished"]', parsed)
    model = stormpy.build_model(parsed, asked)
    settings = stormpy.environments.sound()
    settings.solver().native().precision = stormpy.Rational(precision)
    result = stormpy.model_checking(model, asked, only_initial_states=True, environment=settings)
    return float(result[model.initial_states[0]])


def _storm(program: str, question: str, solver: str) -> Callable[[], tuple[object, float]]:
    """A run from the PRISM text to the answer. It also returns the seconds of the solve alone."""
    import stormpy

    def run() -> tuple[object, float]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "game.prism")
            path.write_text(program)
            parsed = stormpy.parse_prism_program(path, simplify=False)
        asked = stormpy.parse_property(question, parsed)
        model = stormpy.build_model[stormpy.Rational](parsed, asked)
        settings = stormpy.environments.exact()
        kind = stormpy.environments.EquationSolverType[solver]
        settings.solver().set_linear_equation_solver_type(kind)
        began = time.process_time()
        result = stormpy.model_checking(
            model, asked, only_initial_states=True, environment=settings
        )
        return result[model.initial_states[0]].value, time.process_time() - began

    return run
