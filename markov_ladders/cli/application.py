"""The application, how commands join it, and how a run ends."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from typing import Annotated, Any

import typer

from .. import __version__
from ..basics.errors import InputError
from . import streams
from .endings import (
    BAD_INPUT,
    CLOSED_PIPE,
    INTERRUPTED,
    NO_MEMORY,
    is_closed_pipe,
    is_out_of_memory,
    prepare_for_a_memory_cap,
)
from .help import GroupedCommand

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  markov-ladders analyze milton-bradley",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"markov-ladders {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Exact answers about Snakes and Ladders (Ular Tangga), from Markov chains."""


def command(*examples: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a function a command. A parameter that is a dataclass stands for all its options."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(function).parameters.values()
        groups: dict[str, Any] = {
            each.name: each.annotation for each in own if is_dataclass(each.annotation)
        }
        members = {name: inspect.signature(group).parameters for name, group in groups.items()}
        flat = [each for each in own if each.name not in groups]
        flat += [each for parameters in members.values() for each in parameters.values()]

        def run(**values: Any) -> None:
            with _guarded():
                for name, group in groups.items():
                    values[name] = group(**{member: values.pop(member) for member in members[name]})
                function(**values)

        keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in flat]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in flat}
        shown = "".join(
            f"\n  markov-ladders {function.__name__} {example}".rstrip() for example in examples
        )
        app.command(
            function.__name__,
            cls=GroupedCommand,
            help=function.__doc__,
            epilog=f"\b\nExamples:{shown}",
        )(run)
        return function

    return register


@contextmanager
def _guarded() -> Iterator[None]:
    """Whatever the user or the system does, a run ends with a message and a status."""
    try:
        prepare_for_a_memory_cap()
        with streams.notes_printed():
            yield
        sys.stdout.flush()
    except InputError as error:
        streams.complain(error.lines(as_flags=True))
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        streams.note("Interrupted.")
        raise typer.Exit(INTERRUPTED) from None
    except Exception as error:
        if is_out_of_memory(error):
            streams.complain([NO_MEMORY])
            raise typer.Exit(BAD_INPUT) from None
        if not isinstance(error, OSError):
            raise
        with suppress(OSError):  # What is left unwritten must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_closed_pipe(error):
            raise typer.Exit(CLOSED_PIPE) from None
        streams.complain([f"Reading or writing failed: {error.strerror}."])
        raise typer.Exit(BAD_INPUT) from None
