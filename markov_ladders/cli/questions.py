"""The commands that answer a question about a game."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Annotated

from ..basics import limits
from ..basics.errors import InputError, quote
from ..basics.values import whole
from .application import command
from .options import (
    BoardName,
    GameOptions,
    Players,
    Reply,
    Start,
    Starts,
    Unit,
    Until,
    argument,
    flag,
    option,
)
from .streams import Destination

if TYPE_CHECKING:
    from ..queries.setting import Setting


@command(
    "milton-bradley", "my-board.toml --rules classic --json", "--squares 30 --add 3:21 --add 27:1"
)
def analyze(game: GameOptions, reply: Reply, board: BoardName = None, origin: Start = None) -> None:
    """One screen: a game's length, its ends, and who wins."""
    setting = game.setting(board)
    from ..output import records
    from ..queries.summaries import analyse

    start = setting.start(origin)
    found = analyse(setting, start, reply.demand)
    rows = [records.length_row(it) for it in (found.turns, found.rolls)]
    reply.give(
        setting,
        [start],
        records.analysis(found),
        rows,
        lambda it: it.analysis(setting.board, found),
    )


@command("milton-bradley --by 20", "ular-tangga --players 4 --until all", "coin-9 --table --csv")
def turns(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    unit: Unit = None,
    origin: Starts = None,
    players: Players = None,
    until: Until = "first",
    by: Annotated[
        str | None, option("--by", "N", "Add the chances of exactly N, and of at most N.")
    ] = None,
    table: Annotated[bool, flag("--table", "List the whole distribution, or up to --by.")] = False,
) -> None:
    """How long a game lasts."""
    setting = game.setting(board)
    from ..output import records
    from ..queries.length import length
    from ..queries.summaries import summarise_length

    law = length(setting, setting.seats(players, origin), unit, until, reply.demand)
    time = None if by is None else whole(by, "--by", 0, limits.TURNS)
    found = summarise_length(
        law, time, table or reply.csv, bins=0 if reply.json or reply.csv or table else 16
    )
    rows = [
        {law.unit: n, "exactly": exactly, "within": within} for n, exactly, within in found.table
    ]
    reply.give(setting, law.start, records.length(found), rows, lambda it: it.length(found))


@command("trap-15", "milton-bradley --stop-at 87,28")
def absorb(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    origin: Start = None,
    stop_at: Annotated[
        list[str] | None, option("--stop-at", "A,B", "End the game on these squares too.")
    ] = None,
) -> None:
    """Where a game ends, and the chance that it never does."""
    setting = game.setting(board)
    from ..output import records
    from ..queries.absorption import absorption

    start = setting.start(origin)
    ends = absorption(setting, start, setting.stops(",".join(stop_at or ())), reply.demand)
    rows = [
        {"square": end, "chance": chance} for end, chance in [*ends.items(), ("never", ends.never)]
    ]
    reply.give(
        setting,
        [start],
        records.absorption(ends),
        rows,
        lambda it: it.absorption(setting.board, ends),
    )


@command("milton-bradley", "ular-tangga --from 80,62,91 --orders", "milton-bradley --capture")
def odds(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    players: Players = None,
    origin: Starts = None,
    orders: Annotated[bool, flag("--orders", "List every finishing order.")] = False,
    roll_off: Annotated[bool, flag("--roll-off", "The highest roll decides who begins.")] = False,
) -> None:
    """Who wins, and in what order."""
    setting = game.setting(board)
    from ..output import records
    from ..queries.odds import odds
    from ..queries.summaries import summarise_odds

    found = summarise_odds(
        odds(setting, setting.seats(players, origin, usual=2), roll_off, reply.demand), orders
    )
    reply.give(
        setting,
        found.start,
        records.odds(found),
        records.odds_rows(found),
        lambda it: it.odds(found),
    )


@command("coin-9 --after 3", "milton-bradley --csv")
def squares(
    game: GameOptions,
    reply: Reply,
    board: BoardName = None,
    after: Annotated[
        str | None, option("--after", "N", "Add where the piece is after N turns.")
    ] = None,
    origin: Start = None,
) -> None:
    """Each square: turns left, the chance of finishing, visits."""
    setting = game.setting(board)
    from ..output import records
    from ..queries.squares import squares

    start, time = (
        setting.start(origin),
        None if after is None else whole(after, "--after", 0, limits.TURNS),
    )
    found = squares(setting, start, time, reply.demand)
    figures = {square: records.fields(row) for square, row in found.items()}
    rows = [{"square": square, **row} for square, row in figures.items()]
    record = {"unit": "turns", "squares": figures}
    reply.give(setting, [start], record, rows, lambda it: it.squares(setting.board, found, time))


@command("milton-bradley")
def jumps(game: GameOptions, reply: Reply, board: BoardName = None, origin: Start = None) -> None:
    """What each snake and ladder is worth."""
    setting = game.setting(board)
    from ..output import records
    from ..queries.jumps import jumps
    from ..queries.length import length

    start = setting.start(origin)
    found, mean = (
        jumps(setting, start, reply.demand),
        length(setting, (start,), "turns", "first", reply.demand).mean(),
    )
    figures = {at: records.fields(jump) for at, jump in found.items()}
    rows = [{"from": at, **row} for at, row in figures.items()]
    record = {"unit": "turns", "mean": mean, "jumps": figures}
    reply.give(setting, [start], record, rows, lambda it: it.jumps(found, mean, setting.declined))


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
    picture = Destination(plot, boards or ())
    sweeps = [_sweep(text) for text in vary or ()]
    names: list[str | None] = [*boards] if boards else [None]
    whole(len(names) * math.prod(map(len, sweeps)), "the games to compare", 1, limits.COMPARED)
    settings = [game.setting(name) for name in names]
    games = list(_games(game, list(zip(names, settings, strict=True)), sweeps))
    from ..output import records
    from ..queries.length import length
    from ..queries.summaries import compare
    from .classroom import save_plot

    found = compare(
        games, lambda it: length(it, it.seats(players, origin), unit, until, reply.demand)
    )
    first, *others = settings
    if plot is not None:
        save_plot(picture, first, "en", lambda plots: plots.comparison(found))
    rows = [{"label": it.label, "best": it.best, **records.length_row(it.summary)} for it in found]
    starts = found[0].summary.start if origin else first.seats(players, None)
    reply.give(
        first, starts, records.comparison(found), rows, lambda it: it.comparison(found, others)
    )


def _games(
    game: GameOptions,
    boards: list[tuple[str | None, "Setting"]],
    sweeps: list[list[tuple[str, str]]],
) -> Iterator[tuple[str, "Setting"]]:
    """Each board, before and after --add and --remove, under each combination of varied rules."""
    from ..queries.setting import Setting

    for board, changed in boards:
        versions = {"": changed}
        if board not in (None, "-") and (game.add or game.remove):
            changes = [f"without {it}" for it in game.remove or ()] + [
                f"with {it}" for it in game.add or ()
            ]
            versions = {
                "before": replace(game, add=None, remove=None).setting(board),
                f"after: {', '.join(changes)}": changed,
            }
        name = changed.board.name or board or "the board"
        for (version, setting), chosen in product(versions.items(), product(*sweeps)):
            parts = [
                name * bool(boards[1:] or not (version or chosen)),
                version,
                *(f"{key}={it}" for key, it in chosen),
            ]
            rules = setting.rules.replace(**{key: it.replace("+", ",") for key, it in chosen})
            yield ", ".join(filter(None, parts)), Setting(setting.board, rules)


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
            values += range(
                low, low + whole(high - low + 1, "the games to compare", 1, limits.COMPARED)
            )
        else:
            values.append(part.strip())
    return [("preset" if key == "rules" else key, str(value)) for value in values]
