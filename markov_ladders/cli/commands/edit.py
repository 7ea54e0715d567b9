"""`markov-ladders edit`."""

from dataclasses import replace
from typing import Annotated

from ..application import command
from ..game_options import GameOptions
from ..options import BoardName, Language, flag, option


@command("", "my-board.toml", "ular-tangga --lang id -o papan.toml")
def edit(
    game: GameOptions,
    board: BoardName = None,
    lang: Language = "en",
    output: Annotated[
        str | None,
        option("-o --output", "FILE", "Where Save writes. Default: BOARD, or else a new file."),
    ] = None,
    port: Annotated[
        str | None, option("--port", "N", "The port on this computer. Default: a free one.")
    ] = None,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the page's address.")] = False,
) -> None:
    """Edit a board in the browser, with exact answers as you drag."""
    from ... import edit as serve

    if board is None and not game.describes_board:
        game = replace(game, squares="100")
    serve(
        game.load(board), source=board, output=output, port=port, browser=not no_browser, lang=lang
    )
