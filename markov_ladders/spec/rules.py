"""The rules of a game, apart from its board."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from types import EllipsisType
from typing import Any, TypeAlias

from ..basics import limits
from ..basics.display import Displayed
from ..basics.errors import Fault, InputError, quote, refuse, suggestion
from ..basics.values import choice, items, truth, whole
from .dice import Die, RollAgain, Throw, parse_die, throws

PRESETS: dict[str, dict[str, object]] = {
    "ular-tangga": {"overshoot": "bounce", "roll_again": (6,)},
    "classic": {"overshoot": "stay", "roll_again": ()},
    "simple": {"overshoot": "win", "roll_again": ()},
}
OVERSHOOTS = ("bounce", "stay", "win", "wrap")
PENALTIES = ("void", "none", "undo", "restart")
CLIMBS = ("always", "best")

DieLike: TypeAlias = int | str | Iterable[int] | Mapping[int, object]


def _totals(value: object, name: str) -> tuple[int, ...]:
    return tuple(sorted({whole(total, name, 0, limits.SQUARES) for total in items(value)}))


def _roll_again(value: object) -> RollAgain:
    if isinstance(value, str) and value.strip().isalpha():
        return "doubles" if choice(value, "roll_again", ("doubles", "none")) == "doubles" else ()
    return _totals(value, "a total in roll_again")


def _enter_on(value: object) -> tuple[int, ...]:
    anything = isinstance(value, str) and value.strip().lower() == "any"
    return () if anything else _totals(value, "a total in enter_on")


PARSERS: dict[str, Callable[[object], object]] = {
    "preset": partial(choice, name="preset", valid=tuple(PRESETS)),
    "die": parse_die,
    "start": partial(whole, name="start", most=limits.SQUARES),
    "overshoot": partial(choice, name="overshoot", valid=OVERSHOOTS),
    "roll_again": _roll_again,
    "streak_limit": partial(whole, name="streak_limit", most=limits.STREAK),
    "streak_penalty": partial(choice, name="streak_penalty", valid=PENALTIES),
    "enter_on": _enter_on,
    "enter_to": partial(whole, name="enter_to", most=limits.SQUARES),
    "chain_jumps": partial(truth, name="chain_jumps"),
    "jump_after_bounce": partial(truth, name="jump_after_bounce"),
    "climb": partial(choice, name="climb", valid=CLIMBS),
    "capture": partial(truth, name="capture"),
}


def parse_rules(given: Mapping[str, object]) -> tuple[dict[str, Any], list[Fault]]:
    """The sound rules among those given, in standard form, and the faults of the others."""
    parsed, faults = {}, []
    for key, value in given.items():
        try:
            if key not in PARSERS:
                raise InputError(f"{quote(key)} is not a rule. {suggestion(key, list(PARSERS))}")
            parsed[key] = PARSERS[key](value)
        except InputError as error:
            faults += [Fault(fault.message, key) for fault in error.faults]
    return parsed, faults


def overridden(rules: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Parsed rules with changes. A new preset beats the old rules, and other changes beat it."""
    return {**rules, **PRESETS.get(changes.get("preset", ""), {}), **changes}


@dataclass(frozen=True, init=False, repr=False)
class Rules(Displayed):
    """How a game is played. The defaults are Ular Tangga's; docs/board-file.md gives each rule.

    `overshoot` and `roll_again` follow the preset unless given. `roll_again=None` means never.

    >>> Rules(preset="classic", die="2d6").overshoot
    'stay'
    >>> Rules(overshoot="stya")
    Traceback (most recent call last):
    markov_ladders.basics.errors.InputError: 'stya' is not a known overshoot. Did you mean...
    """

    preset: str
    die: Die
    start: int
    overshoot: str
    roll_again: RollAgain
    streak_limit: int
    streak_penalty: str
    enter_on: tuple[int, ...]
    enter_to: int
    chain_jumps: bool
    jump_after_bounce: bool
    climb: str
    capture: bool

    def __init__(
        self,
        preset: str = "ular-tangga",
        *,
        die: DieLike = 6,
        start: int = 0,
        overshoot: str | None = None,
        roll_again: Iterable[int] | str | EllipsisType | None = ...,
        streak_limit: int = 0,
        streak_penalty: str = "void",
        enter_on: Iterable[int] = (),
        enter_to: int = 0,
        chain_jumps: bool = True,
        jump_after_bounce: bool = True,
        climb: str = "always",
        capture: bool = False,
    ) -> None:
        given = {key: value for key, value in locals().items() if key in PARSERS}
        if overshoot is None:
            del given["overshoot"]
        if roll_again is ...:
            del given["roll_again"]
        parsed, faults = parse_rules(given)
        refuse(faults)
        vars(self).update(overridden({}, parsed))
        refuse(self._conflicts())

    def _conflicts(self) -> list[Fault]:
        if self.roll_again == "doubles" and not isinstance(self.die, str):
            message = 'doubles need several dice. Set die = "2d6", or list totals in roll_again.'
            return [Fault(message, "roll_again")]
        if not self.streak_limit and all(throw.again for throw in self._throws):
            message = (
                "every throw earns another roll, so a turn would never end. "
                "Take a total out of roll_again, or set a streak_limit."
            )
            return [Fault(message, "roll_again")]
        return []

    @cached_property
    def _throws(self) -> tuple[Throw, ...]:
        return throws(self.die, self.roll_again)

    def replace(self, **changes: object) -> "Rules":
        """These rules, changed. A new preset resets `overshoot` and `roll_again`.

        >>> Rules(overshoot="wrap").replace(preset="classic", die=4)
        Rules(preset='classic', die=4)
        """
        parsed, faults = parse_rules(changes)
        refuse(faults)
        return Rules(**overridden({key: getattr(self, key) for key in PARSERS}, parsed))

    def to_dict(self) -> dict[str, Any]:
        """The rules as a board file writes them, with every default filled in."""
        return {key: _plain(getattr(self, key)) for key in PARSERS}

    def __repr__(self) -> str:
        usual = Rules(self.preset).to_dict() | {"preset": "ular-tangga"}
        unusual = [f"{key}={it!r}" for key, it in self.to_dict().items() if it != usual[key]]
        return f"Rules({', '.join(unusual)})"

    def __hash__(self) -> int:
        return hash(repr(self.to_dict()))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Rules, **self.to_dict()), ()


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(face): int(w) if w == int(w) < 2**53 else str(w) for face, w in value.items()}
    return list(value) if isinstance(value, tuple) else value
