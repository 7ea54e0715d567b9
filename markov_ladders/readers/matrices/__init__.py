"""Transition matrices, from files and from Python's own tables."""

from .forms import matrix_of, read_matrix
from .given import GivenMatrix

__all__ = ["GivenMatrix", "matrix_of", "read_matrix"]
