"""`markov-ladders boards`."""

from ..application import command
from ..options import Language
from ..replies import Form, Reply


@command("")
def boards(form: Form, lang: Language = "en") -> None:
    """The built-in boards."""
    from ... import built_in_boards

    Reply(form.json, form.csv, form.output, lang).prepared()(built_in_boards())
