"""`markov-ladders check`."""

import sys
from typing import Annotated

from ...basics.errors import InputError
from .. import streams
from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Json, Output, option
from ..streams import Destination

BOARD_FORMATS = {"toml": ".toml", "json": ".json"}


@command("my-board.csv --squares 30", "my-board.xlsx --format toml -o my-board.toml")
def check(
    game: GameOptions,
    board: BoardName = None,
    form: Annotated[
        str | None, option("--format", "FORMAT", "Print the board as clean toml or json.")
    ] = None,
    output: Output = None,
    json: Json = False,
) -> None:
    """Whether a board is sound. It also converts any form to TOML."""
    destination = Destination(output, game.files(board))
    if json and (form or output):
        raise InputError(
            "--json reports the warnings. To convert the board, use --format json alone."
        )
    converting = destination.format(BOARD_FORMATS, form) if form or output else None
    loaded = game.load(board)
    warnings = loaded.check()
    if json:
        destination.write(warnings.to_json())
        return
    if converting:
        destination.write(loaded.export(converting))
    else:
        destination.show(warnings.document())
    sys.stdout.flush()
    for warning in warnings:
        streams.note(f"Warning: {warning}")
