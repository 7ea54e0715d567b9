"""The command that sets games side by side."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Annotated

from ...basics import limits
from ...basics.errors import InputError, quote
from ...basics.values import whole
from ..application import command
from ..options import GameOptions, Players, Reply, Starts, Unit, Until, argument, option
from ..streams import Destination

if TYPE_CHECKING:
    from ...queries.compiled import CompiledGame


@command(
    "milton-bradley ular-tangga", "milton-bradley --remove 87", "milton-bradley --vary die=2..20"
)
def compare(
    game: GameOptions,
    reply: Reply,
    boards: Annotated[
        list[str] | None, argument("BOARD...", "Board files or built-in boards.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        option(
            "--vary",
            "RULE=VALUES",
            "Sweep a rule: die=2..20, overshoot=bounce,stay, roll_again=none,6,1+6.",
        ),
    ] = None,
    unit: Unit = None,
    players: Players = None,
    until: Until = "first",
    origin: Starts = None,
    plot: Annotated[
        str | None, option("--plot -o", "FILE", "Also draw the means, as PNG, SVG or PDF.")
    ] = None,
) -> None:
    """Boards or rules side by side, or before and after a change."""
    picture = Destination(plot, game.files(*boards or ()))
    sweeps = [_sweep(text) for text in vary or ()]
    names: list[str | None] = [*boards] if boards else [None]
    whole(len(names) * math.prod(map(len, sweeps)), "the games to compare", 1, limits.COMPARED)
    settings = [game.compiled(name) for name in names]
    games = list(_games(game, list(zip(names, settings, strict=True)), sweeps))
    from ...output.data import records
    from ...queries.comparison import compare
    from ...queries.length import length

    found = compare(
        games, lambda it: length(it, it.seats(players, origin), unit, until, reply.accuracy)
    )
    first, *others = settings
    if plot is not None:
        picture.plot(first, "en", lambda plots: plots.comparison(found))
    rows = [{"label": it.label, "best": it.best, **records.length_row(it.summary)} for it in found]
    starts = found[0].summary.start if origin else first.seats(players, None)
    reply.give(
        first, starts, records.comparison(found), rows, lambda it: it.comparison(found, others)
    )


def _games(
    game: GameOptions,
    boards: list[tuple[str | None, "CompiledGame"]],
    sweeps: list[list[tuple[str, str]]],
) -> Iterator[tuple[str, "CompiledGame"]]:
    """Each board, before and after --add and --remove, under each combination of varied rules."""
    from ...queries.compiled import CompiledGame

    for board, changed in boards:
        versions = {"": changed}
        if board not in (None, "-") and (game.add or game.remove):
            changes = [f"without {it}" for it in game.remove or ()]
            changes += [f"with {it}" for it in game.add or ()]
            versions = {
                "before": replace(game, add=None, remove=None).compiled(board),
                f"after: {', '.join(changes)}": changed,
            }
        name = changed.board.name or board or "the board"
        for (version, compiled), chosen in product(versions.items(), product(*sweeps)):
            parts = [
                name * bool(boards[1:] or not (version or chosen)),
                version,
                *(f"{key}={it}" for key, it in chosen),
            ]
            rules = compiled.rules.replace(**{key: it.replace("+", ",") for key, it in chosen})
            yield ", ".join(filter(None, parts)), CompiledGame(compiled.board, rules)


def _sweep(text: str) -> list[tuple[str, str]]:
    name, _, given = text.partition("=")
    key = name.strip().lower().replace("-", "_")
    if not given.strip():
        raise InputError(
            f"--vary {quote(text)} has no values. Write it like die=2..20 or overshoot=bounce,stay."
        )
    values: list[object] = []
    for part in given.split(","):
        if span := re.fullmatch(r"\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*", part):
            low, high = sorted(map(int, span.groups()))
            whole(high - low + 1, "the games to compare", 1, limits.COMPARED)
            values += range(low, high + 1)
        else:
            values.append(part.strip())
    return [("preset" if key == "rules" else key, str(value)) for value in values]
