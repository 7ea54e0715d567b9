"""The editor: a page served on this computer. The server holds the board, and the page shows it."""

from .launch import edit

__all__ = ["edit"]
