"""Help with its options in groups, and the words that a shell can complete."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from ..spec.built_in import BUILT_IN

ANSWER, BOARD = "The answer", "The board"
RULES = "The rules (a flag overrides the board file, and the file overrides these defaults)"


class GroupedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {
            name: [] for name in ("Arguments", "Options", ANSWER, BOARD, RULES)
        }
        for parameter in self.get_params(ctx):
            usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
            if entry := parameter.get_help_record(ctx):
                groups[getattr(parameter, "rich_help_panel", None) or usual].append(
                    (entry[0].removesuffix(" <str>"), entry[1])
                )
        for name, entries in groups.items():
            if entries:
                with formatter.section(name):
                    formatter.write_dl(entries)


def completing(words: Callable[[], Iterable[str]]) -> Callable[[str], list[str]]:
    def complete(incomplete: str) -> list[str]:
        return [word for word in words() if word.startswith(incomplete)]

    return complete


def words_in(help_text: str) -> list[str]:
    """The choices that an option's help lists.

    >>> words_in("Too high a roll: bounce (default), stay or win."), words_in("A file.")
    (['bounce', 'stay', 'win'], [])
    """
    listed = re.search(r"(?:^|: )((?:[\w-]+,? )+or [\w-]+)", help_text.replace(" (default)", ""))
    words = re.split(r",? or |, ", listed[1]) if listed else []
    return [word for word in words if word != "a"] if not any(" " in word for word in words) else []


def complete_board(incomplete: str) -> list[str]:
    """Built-in boards, and files. If no built-in board fits, the shell offers its own files."""
    names = [name for name in BUILT_IN if name.startswith(incomplete)]
    return names and names + [
        path.name for path in Path().iterdir() if path.name.startswith(incomplete)
    ]
