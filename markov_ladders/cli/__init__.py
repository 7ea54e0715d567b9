"""The command line. A command reads its options, asks a query, and hands the answer to `output`.

Each command imports what it needs when it runs, so that `--help` does not wait for scipy.
"""

from importlib import import_module

from .application import app, main

__all__ = ["app", "main"]

for _commands in (
    "questions",
    "comparisons",
    "files",
    "simulations",
    "classroom",
):  # in the order of `--help`
    import_module(f"{__name__}.{_commands}")
