"""The command line. A command reads its options, calls the public interface, and prints the result.

Each command imports what it needs when it runs, so that `--help` does not wait for scipy.
"""

import sys
from collections.abc import Sequence
from importlib import import_module

from typer import Typer

from . import streams
from .application import app

COMMANDS = (  # in the order of `--help`
    *("analyze", "turns", "absorb", "odds", "squares", "jumps", "count", "strategy", "compare"),
    *("matrix", "chain", "check", "boards", "simulate", "verify", "design"),
    *("plot", "explain", "worksheet", "report", "edit"),
)


def with_commands(names: Sequence[str] = COMMANDS) -> Typer:
    """Importing a command's module adds it to the application."""
    for name in names:
        import_module(f"{__name__}.commands.{name}")
    return app


def main() -> None:
    streams.prepare()
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    with_commands(named or COMMANDS)(prog_name="markov-ladders")
