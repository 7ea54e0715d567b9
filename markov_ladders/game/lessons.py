"""What a `Game` writes for a classroom."""

from typing import TYPE_CHECKING, NamedTuple

from .base import GameBase

if TYPE_CHECKING:
    from ..output.document import Document

TEXT_WIDTH = 88


class Worksheet(NamedTuple):
    sheet: "Document"
    key: "Document"


class Lessons(GameBase):
    def explain(self, *, lang: str = "en", transpose: bool = False) -> "Document":
        """The worked solution. With `transpose`, matrices have "from" on their columns."""
        from ..output.document import Document
        from ..output.documents.lessons import explanation
        from ..output.words import Words
        from ..teaching.lesson import Lesson

        words = Words(lang)
        return Document(
            explanation(Lesson(self._compiled), words, transpose), words.language, TEXT_WIDTH
        )

    def worksheet(
        self, seed: int | str = 0, *, lang: str = "en", transpose: bool = False
    ) -> Worksheet:
        """Exercises on this game, which the seed chooses, and their key."""
        from ..output.document import Document
        from ..output.documents.lessons import worksheet
        from ..output.words import Words
        from ..teaching.exercises import choose
        from ..teaching.lesson import Lesson

        words = Words(lang)
        both = worksheet(choose(Lesson(self._compiled), seed), words, transpose)
        return Worksheet(*(Document(blocks, words.language, TEXT_WIDTH) for blocks in both))

    def report(self, *, lang: str = "en") -> str:
        """The HTML of one page on which to explore the game. It works offline."""
        from ..output.report import report
        from ..output.words import Words
        from ..teaching.report_data import report_data

        return report(report_data(self._compiled), Words(lang))
