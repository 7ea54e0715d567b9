"""Simulated games as CSV, in the forms that `verify` reads."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...chain.weighted import Array
from ...simulation.batch import Log, Outcomes
from ...simulation.mover import NO_FACE


def to_csv(batches: Iterable[tuple[Outcomes, Log | None]], seats: int) -> Iterator[str]:
    """A game that nobody won has the length inf, and the winner none. Dice are written 3+4."""
    played = 0
    for games, log in batches:
        columns = _of_games(games, played) if log is None else _of_rolls(log)
        if seats == 1:
            columns = {
                key: cells
                for key, cells in columns.items()
                if key not in ("player", "winner", "rounds")
            }
        if not played:
            yield ",".join(columns) + "\n"
        yield "\n".join(map(",".join, zip(*columns.values(), strict=True))) + "\n"
        played += len(games.winner)


def _texts(values: Array, zero: str = "0") -> Iterable[str]:
    distinct, index = np.unique(values, return_inverse=True)
    texts = np.array(
        [f"{value:.0f}" if value else zero for value in distinct.tolist()], dtype=object
    )
    return list(texts[index])


def _of_games(games: Outcomes, before: int) -> dict[str, Iterable[str]]:
    numbers = map(str, range(before + 1, before + len(games.winner) + 1))
    lengths = {unit: _texts(getattr(games, unit)) for unit in ("rounds", "turns", "rolls")}
    return {"game": numbers, "winner": _texts(games.winner, zero="none"), **lengths}


def _of_rolls(log: Log) -> dict[str, Iterable[str]]:
    padding = f"+{NO_FACE}"
    rolls = (
        "+".join(faces).replace(padding, "")
        for faces in zip(*map(_texts, log.faces.T), strict=True)
    )
    first = {key: _texts(getattr(log, key)) for key in ("game", "player", "turn")}
    return {**first, "roll": rolls, "from": _texts(log.before), "to": _texts(log.after)}
