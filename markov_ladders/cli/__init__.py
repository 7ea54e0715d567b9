"""The command line. A command reads its options, asks a query, and hands the answer to `output`.

Each command imports what it needs when it runs, so that `--help` does not wait for scipy.
"""

from importlib import import_module

from .application import app, main

__all__ = ["app", "main"]

# Importing a module adds its commands to the application, and `--help` lists them in this order.
_MODULES = "questions pictures comparisons files simulations verification classroom"
for _module in _MODULES.split():
    import_module(f"{__name__}.commands.{_module}")
