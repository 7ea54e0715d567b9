"""`markov-ladders chain`."""

from typing import Annotated

from ..application import command
from ..options import argument, flag, option
from ..replies import Reply


@command(
    "examples/gamblers_ruin.csv --from 2", "weather.csv --after 3", "counts.csv --normalize --json"
)
def chain(
    reply: Reply,
    file: Annotated[
        str, argument("FILE", "A transition matrix or a list of edges, or - for standard input.")
    ],
    origin: Annotated[
        str | None, option("--from", "STATE", "Begin here. Default: the first state.")
    ] = None,
    stop_at: Annotated[
        list[str] | None, option("--stop-at", "A,B", "Make these states absorb too.")
    ] = None,
    by: Annotated[
        str | None,
        option("--by", "N", "Add the chances of absorption in exactly N steps, and in at most N."),
    ] = None,
    after: Annotated[
        str | None, option("--after", "N", "Add where the chain is after N steps.")
    ] = None,
    normalize: Annotated[bool, flag("--normalize", "Scale each row to sum to 1.")] = False,
    transpose: Annotated[bool, flag("--transpose", 'The file has "from" on its columns.')] = False,
) -> None:
    """Any Markov chain: classes, absorption, stationary chances."""
    give = reply.prepared([file])
    from ... import Chain

    read = Chain.from_file(file, normalize=normalize, transpose=transpose)
    labels = set(map(str, read.states))
    stops = [
        part.strip()
        for text in stop_at or ()
        for part in ([text] if text in labels else text.split(","))
    ]
    give(read.analyze(start=origin, stop_at=stops, by=by, after=after, **reply.accuracy))
