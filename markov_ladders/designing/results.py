"""What a design gives. `Playable` is `Game`, which a later layer defines."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from ..basics.display import Result
from ..basics.numbers import Number
from ..queries.compiled import Subject
from .targets import Targets

Playable = TypeVar("Playable")


class Change(NamedTuple):
    """`game.replace(add=change.add, remove=change.remove)` makes it. A move has both."""

    add: dict[int, int]
    remove: list[int]
    mean: Number
    minutes: Number | None
    longest: int | None
    met: bool


@dataclass(frozen=True, repr=False)
class Design(Result, Generic[Playable]):
    """The board that came nearest to the targets, with its proven figures.

    `minutes` and `longest` are None unless they were asked for. `missed` names the targets that are
    not met. `changes` is the ranking of `best_changes`, whose first gives this board.
    """

    game: Playable
    subject: Subject
    targets: Targets
    unit: str
    mean: Number
    minutes: Number | None
    longest: int | None
    missed: tuple[str, ...]
    added: dict[int, int]
    changes: tuple[Change, ...] = ()

    @property
    def met(self) -> bool:
        return not self.missed

    def __repr__(self) -> str:
        return f"Design(mean={self.mean.decimal}, unit={self.unit!r}, met={self.met})"
