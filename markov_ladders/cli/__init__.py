"""The command line. A command reads its options, calls the public interface, and prints the result.

Each command imports what it needs when it runs, so that `--help` does not wait for scipy.
"""

from importlib import import_module

from .application import app, main

__all__ = ["app", "main"]

# Importing a module adds its commands to the application, and `--help` lists them in this order.
_MODULES = (
    "analyze turns absorb odds squares jumps count strategy compare matrix chain "
    "check boards simulate verify plot explain worksheet report"
)
for _module in _MODULES.split():
    import_module(f"{__name__}.commands.{_module}")
