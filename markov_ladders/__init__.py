"""Exact answers about Snakes and Ladders (Ular Tangga).

>>> from markov_ladders import load
>>> load("milton-bradley").length().mean().decimal
'39.2251223082'
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .basics.errors import InputError, LimitError
    from .basics.numbers import Approximate, Exact, Number
    from .game import Game, load
    from .queries.absorption import Absorption
    from .queries.jumps import Jump
    from .queries.length import Length
    from .queries.matrix import Matrix
    from .queries.odds import Odds
    from .queries.squares import Square
    from .simulation import Simulation
    from .spec.board import Board
    from .spec.rules import Rules
    from .verification.verdict import Verdict

__all__ = [
    "Absorption",
    "Approximate",
    "Board",
    "Exact",
    "Game",
    "InputError",
    "Jump",
    "Length",
    "LimitError",
    "Matrix",
    "Number",
    "Odds",
    "Rules",
    "Simulation",
    "Square",
    "Verdict",
    "load",
]

# Names are imported on first use, so that `--help` does not wait for scipy.
_HOMES = {
    "basics.errors": ("InputError", "LimitError"),
    "basics.numbers": ("Approximate", "Exact", "Number"),
    "game": ("Game", "load"),
    "queries.absorption": ("Absorption",),
    "queries.jumps": ("Jump",),
    "queries.length": ("Length",),
    "queries.matrix": ("Matrix",),
    "queries.odds": ("Odds",),
    "queries.squares": ("Square",),
    "simulation": ("Simulation",),
    "spec.board": ("Board",),
    "spec.rules": ("Rules",),
    "verification.verdict": ("Verdict",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
