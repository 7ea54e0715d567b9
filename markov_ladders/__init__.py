"""Exact answers about Snakes and Ladders (Ular Tangga).

>>> from markov_ladders import load
>>> load("milton-bradley").length().mean().decimal
'39.2251223082'
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .any_chain import Chain, Policy
    from .basics.errors import InputError, LimitError, Note
    from .basics.numbers import Approximate, Exact, Number
    from .designing.results import Design
    from .editor import edit
    from .game import Game, compare, design, load, practice_game, practice_set
    from .output.board_list import built_in_boards
    from .output.document import Document
    from .queries.absorption import Absorption
    from .queries.counts import Count
    from .queries.jumps import Jump
    from .queries.length import Length
    from .queries.matrix import Matrix
    from .queries.odds import Odds
    from .queries.simulating import Simulation
    from .queries.squares import Square
    from .spec.board import Board
    from .spec.rules import Rules
    from .verification.verdict import Verdict

__all__ = [
    "Absorption",
    "Approximate",
    "Board",
    "Chain",
    "Count",
    "Design",
    "Document",
    "Exact",
    "Game",
    "InputError",
    "Jump",
    "Length",
    "LimitError",
    "Matrix",
    "Note",
    "Number",
    "Odds",
    "Policy",
    "Rules",
    "Simulation",
    "Square",
    "Verdict",
    "built_in_boards",
    "compare",
    "design",
    "edit",
    "load",
    "practice_game",
    "practice_set",
]

# Names are imported on first use, so that `--help` does not wait for scipy.
_HOMES = {
    "any_chain": ("Chain", "Policy"),
    "basics.errors": ("InputError", "LimitError", "Note"),
    "basics.numbers": ("Approximate", "Exact", "Number"),
    "editor": ("edit",),
    "designing.results": ("Design",),
    "game": ("Game", "compare", "design", "load", "practice_game", "practice_set"),
    "output.board_list": ("built_in_boards",),
    "output.document": ("Document",),
    "queries.absorption": ("Absorption",),
    "queries.counts": ("Count",),
    "queries.jumps": ("Jump",),
    "queries.length": ("Length",),
    "queries.matrix": ("Matrix",),
    "queries.odds": ("Odds",),
    "queries.simulating": ("Simulation",),
    "queries.squares": ("Square",),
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
