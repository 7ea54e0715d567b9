"""The command line. A command reads its options, calls the public interface, and prints the result.

Nothing heavy is imported here, so that Ctrl-C is in hand at once. Each command imports what it
needs when it runs, so that `--help` does not wait for scipy.
"""

import gc
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typer import Typer

COMMANDS = (  # in the order of `--help`
    *("analyze", "turns", "absorb", "odds", "squares", "jumps", "count", "strategy", "compare"),
    *("matrix", "chain", "check", "boards", "simulate", "verify", "design"),
    *("plot", "explain", "worksheet", "report", "edit"),
)
OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Python's 700 costs a tenth of the time of starting.


def with_commands(names: Sequence[str] = COMMANDS) -> "Typer":
    """Importing a command's module adds it to the application."""
    from .application import app

    for name in names:
        import_module(f"{__name__}.commands.{name}")
    return app


def _run(names: Sequence[str]) -> None:
    from . import streams

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    streams.prepare()
    with_commands(names)(prog_name="markov-ladders")


def main() -> None:
    """The editor stops in its own way, since it may have work to save."""
    try:
        from . import supervisor

        named = [name for name in sys.argv[1:2] if name in COMMANDS]
        run = (
            supervisor.supervised
            if supervisor.is_possible() and named != ["edit"]
            else supervisor.alone
        )
        run(partial(_run, named or COMMANDS))
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
