"""The front door: a `Game`, and every question that can be put to it."""

from .designs import design
from .game import Game, compare
from .loading import load, practice_game, practice_set

__all__ = ["Game", "compare", "design", "load", "practice_game", "practice_set"]
