"""The commands that answer a question about a game."""

from typing import Annotated

from ...basics import limits
from ...basics.values import whole
from ..application import command
from ..options import (
    BoardName,
    GameOptions,
    Players,
    Reply,
    Start,
    Starts,
    Unit,
    Until,
    flag,
    option,
)


@command(
    "milton-bradley", "my-board.toml --rules classic --json", "--squares 30 --add 3:21 --add 27:1"
)
def analyze(game: GameOptions, reply: Reply, board: BoardName = None, origin: Start = None) -> None:
    """One screen: a game's length, its ends, and who wins."""
    compiled = game.compiled(board)
    from ...output.data import records
    from ...queries.summaries import analyse

    start = compiled.start(origin)
    found = analyse(compiled, start, reply.accuracy)
    rows = [records.length_row(it) for it in (found.turns, found.rolls)]
    record = records.analysis(found)
    reply.give(compiled, [start], record, rows, lambda it: it.analysis(compiled.board, found))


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
    compiled = game.compiled(board)
    from ...output.data import records
    from ...queries.length import length
    from ...queries.summaries import summarise_length

    distribution = length(compiled, compiled.seats(players, origin), unit, until, reply.accuracy)
    time = None if by is None else whole(by, "--by", 0, limits.TURNS)
    listed = table or reply.csv
    found = summarise_length(distribution, time, listed, bins=0 if listed or reply.json else 16)
    rows = [
        {distribution.unit: it.n, "exactly": it.exactly, "within": it.within} for it in found.table
    ]
    reply.give(
        compiled, distribution.start, records.length(found), rows, lambda it: it.length(found)
    )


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
    compiled = game.compiled(board)
    from ...output.data import records
    from ...queries.absorption import absorption

    start = compiled.start(origin)
    ends = absorption(compiled, start, compiled.stops(",".join(stop_at or ())), reply.accuracy)
    rows = [{"square": end, "chance": it} for end, it in [*ends.items(), ("never", ends.never)]]
    record = records.absorption(ends)
    reply.give(compiled, [start], record, rows, lambda it: it.absorption(compiled.board, ends))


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
    compiled = game.compiled(board)
    from ...output.data import records
    from ...queries.odds import odds
    from ...queries.summaries import summarise_odds

    seats = compiled.seats(players, origin, usual=2)
    found = summarise_odds(odds(compiled, seats, roll_off, reply.accuracy), orders)
    rows = records.odds_rows(found)
    reply.give(compiled, seats, records.odds(found), rows, lambda it: it.odds(found))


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
    compiled = game.compiled(board)
    from ...output.data import records
    from ...queries.squares import squares

    start = compiled.start(origin)
    time = None if after is None else whole(after, "--after", 0, limits.TURNS)
    found = squares(compiled, start, time, reply.accuracy)
    figures = {square: records.fields(row) for square, row in found.items()}
    rows = [{"square": square, **row} for square, row in figures.items()]
    record = {"unit": "turns", "squares": figures}
    reply.give(compiled, [start], record, rows, lambda it: it.squares(compiled.board, found, time))


@command("milton-bradley")
def jumps(game: GameOptions, reply: Reply, board: BoardName = None, origin: Start = None) -> None:
    """What each snake and ladder is worth."""
    compiled = game.compiled(board)
    from ...output.data import records
    from ...queries.jumps import jumps
    from ...queries.length import length

    start = compiled.start(origin)
    found = jumps(compiled, start, reply.accuracy)
    mean = length(compiled, (start,), "turns", "first", reply.accuracy).mean()
    figures = {at: records.fields(jump) for at, jump in found.items()}
    rows = [{"from": at, **row} for at, row in figures.items()]
    record = {"unit": "turns", "mean": mean, "jumps": figures}
    reply.give(compiled, [start], record, rows, lambda it: it.jumps(found, mean, compiled.declined))
