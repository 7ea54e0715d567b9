"""`markov-ladders boards`."""

from ..application import command
from ..options import Csv, Json, Reply


@command("")
def boards(json: Json = False, csv: Csv = False) -> None:
    """The built-in boards."""
    from ... import built_in_boards

    Reply(json=json, csv=csv).give(built_in_boards())
