"""A log of rolls: its first wrong line, its die, and the mistakes under which it would be right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from ..model.moves import MoveTable
from ..readers.results.evidence import Roll
from .diagnosis import MOST_CAUSES
from .faulty_models import FaultyModels
from .log_checker import LogChecker
from .mistakes import Mistake, extra_jump, mistake, wrong_end, wrong_start
from .tails import any_stopping
from .verdict import Cause, Check, WrongLine, check

KEPT_ROLLS = 2000  # after the first wrong line, to try the mistakes on
KEPT_MOVES = 200_000


class Replay:
    """Reads the log once. It keeps one game's rolls, and each distinct move."""

    def __init__(
        self,
        table: MoveTable,
        seats: int,
        rolls: Iterator[Roll],
        counts_turns: bool,
        names: Sequence[str],
    ) -> None:
        self._table, self._seats, self._counts_turns = table, seats, counts_turns
        self._names = names
        self.checker = LogChecker(table, seats, counts_turns, names)
        self.first_wrong: WrongLine | None = None
        self._throws: Counter[int] = Counter()
        self._moves: dict[tuple[int, int, int], None] = {}
        self._kept: list[Roll] = []
        self.games, self._room, last = 0, KEPT_ROLLS, None
        for roll in rolls:
            self._read(roll, last)
            last = roll

    def _read(self, roll: Roll, last: Roll | None) -> None:
        self._throws[roll.total] += 1
        before = roll.before
        if last is None or roll.game != last.game:
            self.games += 1
        elif last.after == self._table.board.squares:
            self.games += roll.game is None
        elif before is None and self._seats == 1:
            before = last.after
        if before is not None and roll.after is not None and len(self._moves) < KEPT_MOVES:
            self._moves[before, roll.total, roll.after] = None
        if self.first_wrong is None:
            games = self.checker.games
            if objection := self.checker.objection(roll):
                self.first_wrong = WrongLine(roll.line, objection)
                self._wrong = roll._replace(before=before)
            if self.checker.games > games:
                self._kept.clear()
            self._kept.append(roll)
        elif self._room:
            self._room -= 1
            self._kept.append(roll)

    def tests(self) -> list[Check]:
        if self.first_wrong:
            replay = Check("replay", 0.0, f"line {self.first_wrong.line} breaks the rules")
        else:
            replay = Check("replay", 1.0, f"all {self._throws.total():,} rolls keep the rules")
        return [replay, self._die(self._table)]

    def _die(self, table: MoveTable) -> Check:
        chances: Counter[int] = Counter()
        for throw in table.throws:
            chances[throw.total] += throw.weight
        rolls, whole = self._throws.total(), chances.total()
        if strange := sorted(self._throws.keys() - chances.keys()):
            return Check("die", 0.0, f"it shows {strange[0]}, which it cannot")
        worst = max(chances, key=lambda it: abs(self._throws[it] / rolls - chances[it] / whole))
        counts = [self._throws[it] for it in chances]
        pvalue = any_stopping(counts, [weight / whole for weight in chances.values()])
        seen, due = self._throws[worst] / rolls, chances[worst] / whole
        finding = f"{worst} is {seen:.2%} of throws against {due:.2%}"
        return check("die", pvalue, finding)

    def causes(self, models: FaultyModels, alpha: float) -> tuple[Cause, ...]:
        """The mistakes that make every kept roll and move legal, and mend what was wrong."""
        candidates = [*self._read_off(), *models.mistakes()]
        if self._counts_turns:
            candidates.append(mistake("the count is of rolls, not turns", 0.05, unit="rolls"))
        found: dict[tuple[object, ...], Cause] = {}
        for candidate in sorted(candidates, key=lambda it: -it.weight)[: 10**7 // len(self._table)]:
            if self.first_wrong is None and "die" not in dict(candidate.changes):
                continue
            table = models.table(candidate)
            if table is None or not self._allows(table, "unit" not in dict(candidate.changes)):
                continue
            pvalue = self._die(table).pvalue
            changes = set(candidate.changes)
            if any(changes >= set(simpler) for simpler in found):
                continue
            if pvalue > alpha and (profile := models.profile(candidate)):
                found.setdefault(candidate.changes, Cause(candidate.name, profile.mean, pvalue))
        return tuple(found.values())[:MOST_CAUSES]

    def _read_off(self) -> Iterator[Mistake]:
        """The jump that the first wrong move suggests, if it is one that the board lacks."""
        if self.first_wrong is None or self._wrong.before is None or self._wrong.after is None:
            return
        landing, end = self._wrong.before + self._wrong.total, self._wrong.after
        jumps = self._table.board.jumps
        if end == landing:
            return
        if landing in jumps:
            yield wrong_end(landing, jumps[landing], end, 0.001)
            return
        yield extra_jump(landing, end)
        for start in (start for start in jumps if jumps[start] == end):
            yield wrong_start(start, end, landing, 0.001)

    def _allows(self, table: MoveTable, counts_turns: bool) -> bool:
        checker = LogChecker(table, self._seats, counts_turns and self._counts_turns, self._names)
        if any(checker.objection(roll) for roll in self._kept):
            return False

        @cache
        def legal(square: int) -> set[tuple[int, int]]:
            states = range(table.state(square), table.state(square + 1))
            return {(move.throw.total, move.rest) for state in states for move in table.row(state)}

        last = table.board.squares
        return all(at <= last and (total, to) in legal(at) for at, total, to in self._moves)
