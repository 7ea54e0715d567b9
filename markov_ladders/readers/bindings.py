"""What a program binds to its names, found by one pass over its tokens. Nothing is ever run."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .literals import Arguments, Code, code_in, literal
from .names import word_set
from .nodes import Node, Pairs
from .source import Source
from .tokens import Token, flattened, split, tokens_of

_ASSIGNS = ("=", ":=", "<-", "<<-")
_UPDATES = ("+=", "-=", "*=", "|=", "++", "--")
_COMPARES = ("==", "===", "!=", "!==", "<", "<=", ">", ">=")
_ADDS = word_set("put set add append push push_back emplace emplace_back insert")
_CHANGES = _ADDS | word_set(
    "update pop popitem remove delete erase clear extend setdefault putall addall addrange splice "
    "shift unshift fill replace"
)
_NAMES_A_FUNCTION = ("def", "function", "func", "class")
_POSITION = re.compile(
    r"(?i)pos|square|cell|tile|loc|place|space|spot|curr|player|state|^(?:at|to|p\d?|s|x)$"
)
_CONTROLS = ("if", "for", "foreach", "while", "switch", "catch")
_INERT = ("import", "from", "package", "using", "library", "export", "module")


class Computed(NamedTuple):
    """A name that is set by code, or changed by it."""

    name: str
    line: int
    code: Sequence[Token]
    is_change: bool


class Program:
    """`tree` has each name with its plain value, under the function that binds it, as "main()".

    A run of statements such as snakes.put(16, 6) or addSnake(16, 6) is one table, if `is_table`
    holds for its name.
    """

    def __init__(self, source: Source, text: str, is_table: Callable[[str], bool]) -> None:
        tokens = tokens_of(source, text)
        flat = flattened(tokens)
        self.is_data = True  # whether there is nothing but plain values
        self.computed: list[Computed] = []
        self.names = list(dict.fromkeys(token.text for token in flat if token.kind == "name"))
        self._is_table, self._function = is_table, ""
        self._scopes: dict[str, list[tuple[Node, Node]]] = {"": []}
        self._filled: set[str] = set()  # names whose values are not empty
        self._runs: set[tuple[str, str]] = set()  # by function and name
        self._constants: dict[str, int] = {}
        self._assignments = Counter(
            name.text for name, mark in pairwise(flat) if mark.text in (*_ASSIGNS, *_UPDATES)
        )
        statements = list(_statements(tokens))
        bare = literal(statements[0], {}) if len(statements) == 1 else None
        if bare and bare.is_container and not code_in(bare):
            self.tree = bare
        else:
            self._read_block(tokens, owner="")
            functions = [
                (Node(f"{name}()", entries[0][0].line), Node(Pairs(entries), entries[0][0].line))
                for name, entries in self._scopes.items()
                if name
            ]
            self.tree = Node(Pairs([*self._scopes[""], *functions]), None)
        self.numbers = {self._value([token]) for token in flat if token.kind == "number"}
        self.branches = sum(  # such as `case 16` and `square == 16`
            mark.text in ("case", "==", "===") and operand.kind == "number"
            for mark, operand in pairwise(flat)
        )
        self.compared: list[int] = []  # the numbers that a piece's position is compared with
        self.stops_one_short = False  # whether one is a constant less 1, as in SIZE - 1
        for at, mark in enumerate(flat):
            if mark.text in _COMPARES and _is_a_position(flat[max(at - 3, 0) : at]):
                self._note_comparison(flat[at + 1 : at + 4])

    def _note_comparison(self, operand: Sequence[Token]) -> None:
        if type(number := self._value(operand[:1])) is int:
            self.compared.append(number)
            is_less_one = [token.text for token in operand[1:]] == ["-", "1"]
            self.stops_one_short |= is_less_one and number > 15

    def _value(self, tokens: Sequence[Token]) -> object:
        return literal(tokens, self._constants).value

    def _read_block(self, tokens: Sequence[Token], owner: str) -> None:
        """`owner` is the name that the block helps to make, or that it is passed to."""
        runs: dict[str, list[Node]] = {}
        for statement in _statements(tokens):
            if jump := self._added_jump(statement, owner):
                name, pair = jump
                if name not in runs:
                    if name in self._filled or (self._function, name) in self._runs:
                        self.computed.append(Computed(name, statement[0].line, statement, True))
                    self._bind(name, Node(runs.setdefault(name, []), pair.line), pair.line)
                runs[name].append(pair)
                self._runs.add((self._function, name))
                self.is_data = False
            else:
                runs = {}
                self._read_statement(statement, owner)

    def _bind(self, name: str, value: Node, line: int | None) -> None:
        self._scopes.setdefault(self._function, []).append((Node(name, line), value))

    def _read_statement(self, tokens: Sequence[Token], owner: str) -> None:
        for keyword, name in pairwise(tokens):
            if keyword.text in _NAMES_A_FUNCTION and name.kind == "name":
                self._function = name.text
        mark = next((at for at, token in enumerate(tokens) if token.text in _ASSIGNS), None)
        if found := self._binding(tokens, mark, owner):
            self._read_binding(*found, is_assignment=mark is not None)
            return
        is_inert = tokens[0].text in _INERT or (len(tokens) == 1 and tokens[0].kind == "string")
        self.is_data &= is_inert
        self._note_changes(tokens, mark)
        self._read_groups(tokens, owner)

    def _binding(
        self, tokens: Sequence[Token], mark: int | None, owner: str
    ) -> tuple[Token, Sequence[Token]] | None:
        """The name and the expression, if a statement gives a name a value."""
        first, last = tokens[0], tokens[-1]
        if mark is not None:
            name = _declared_name(tokens[:mark])
            return (name, tokens[mark + 1 :]) if name and tokens[mark + 1 :] else None
        if first.kind == "define" and len(tokens) > 2:
            return tokens[1], tokens[2:]
        if first.text == "return" and last.kind == "group" and self._is_table(self._function):
            return first._replace(text=self._function), tokens[1:]
        if len(tokens) > 2 and tokens[1].text == ":" and first.kind in ("name", "string"):
            return first._replace(text=first.text.strip("\"'")), tokens[2:]
        is_braced = last.text == "{" and len(tokens) > 2 and tokens[-2].kind == "name"
        if (is_braced and self._is_table(tokens[-2].text)) and self._is_plain([last]):
            return tokens[-2], [last]
        if is_braced and tokens[-3].text == "int" and len(last.inside) == 1:
            return tokens[-2], last.inside
        if len(tokens) == 1 and last.kind == "group" and owner and self._is_plain([last]):
            return first._replace(text=owner), tokens
        return None

    def _is_plain(self, tokens: Sequence[Token]) -> bool:
        value = literal(tokens, self._constants)
        return value.is_container and bool(value.value) and not code_in(value)

    def _read_binding(self, name: Token, tokens: Sequence[Token], is_assignment: bool) -> None:
        value = literal(tokens, self._constants)
        if type(value.value) is int and self._assignments[name.text] <= 1:
            self._constants[name.text] = value.value
        is_function = any(token.text in ("function", "=>") for token in tokens[:3])
        if is_assignment and not is_function and (codes := code_in(value)):
            parts = [token for code in codes for token in code.tokens]
            self.computed.append(Computed(name.text, name.line, parts, False))
        if not isinstance(value.value, Code):
            self._bind(name.text, value, name.line)
            if value.is_container and value.value and not _is_a_capacity(value):
                self._filled.add(name.text)
        for code in code_in(value):
            self.is_data = False
            if any(token.text in ("function", "=>") for token in code.tokens):
                self._function = name.text
            self._read_groups(code.tokens, name.text if self._is_table(name.text) else "")

    def _read_groups(self, tokens: Sequence[Token], owner: str) -> None:
        for at, token in enumerate(tokens):
            before = tokens[at - 1] if at else token
            is_body = token.text == "{" and at > 1 and before.text == "("
            if is_body and tokens[at - 2].kind == "name" and tokens[at - 2].text not in _CONTROLS:
                self._function = tokens[at - 2].text
            if token.text == "(":
                is_passed = before.kind == "name" and self._is_table(before.text)
                if (
                    at > 1
                    and tokens[at - 2].text == "."
                    and all(part.kind != "group" for part in token.inside)
                ):
                    continue  # A method's plain arguments, such as a font's size, are no board.
                self._read_block(token.inside, before.text if is_passed else "")
            else:
                self._read_block(token.inside, owner if token.text == "{" else "")

    def _added_jump(self, tokens: Sequence[Token], owner: str) -> tuple[str, Node] | None:
        """The table and the pair, for snakes[16] = 6, snakes.put(16, 6) or addSnake(16, 6)."""
        match [token.text for token in tokens[-4:]]:
            case [name, "[", "=" | "<-", _] if _is_path(tokens[:-3]):
                pair = [literal(part, self._constants) for part in (tokens[-3].inside, tokens[-1:])]
                value = Node(pair, tokens[0].line)
            case [*before, name, "("] if _is_path(tokens[:-1]):
                constructor = tokens[-2]._replace(text="Arguments")
                value = literal([constructor, tokens[-1]], self._constants)
                if name.lower() in _ADDS:
                    name = before[0] if len(before) == 2 else owner
                elif not re.match("(?i)add|set|put|create|make|place|insert|register", name):
                    return None
            case _:
                return None
        parts = value.value if isinstance(value.value, list) else []
        parts = [part for _, part in value.children()] if isinstance(value.value, Pairs) else parts
        is_pair = sum(type(part.value) is int for part in parts) == 2 and not code_in(value)
        return (name, value) if is_pair and self._is_table(name) else None

    def _note_changes(self, tokens: Sequence[Token], mark: int | None) -> None:
        texts = [token.text for token in tokens] + [""] * 3
        for at, token in enumerate(tokens):
            following, then, further = texts[at + 1 : at + 4]
            if token.kind != "name":
                continue
            if token.text in ("del", "delete") and following:
                path = [part for part in tokens[at + 1 : at + 5] if part.kind == "name"]
                path = path or [part for part in tokens[at + 1].inside[:3] if part.kind == "name"]
                changed, code = [part for part in path if part.text not in ("self", "this")][:1], []
            elif following == "." and then.lower() in _CHANGES and further == "(":
                changed, code = [token], list(tokens[at + 3].inside)
            elif token.text == "assign" and following == "(":  # JavaScript's Object.assign
                target = split(tokens[at + 1].inside, ",")[:1]
                changed, code = [part for path in target for part in path[-1:]], []
            elif following in _UPDATES:
                changed, code = [token], list(tokens[at + 2 : at + 9])
            elif following in ("[", "$") and _is_stored_into(tokens, at, mark):
                changed, code = [token], []
            else:
                continue
            self.computed += [Computed(name.text, name.line, code, True) for name in changed]


def _is_a_position(tokens: Sequence[Token]) -> bool:
    return any(_POSITION.search(token.text) for token in tokens if token.kind == "name")


def _is_stored_into(tokens: Sequence[Token], at: int, mark: int | None) -> bool:
    """For snakes[head] = tail, and for `int board[100]`, an array that code will fill."""
    rest = [token.text for token in tokens[at + 1 : at + 6] if token.text not in ("[", "$")]
    is_array = mark is None and not rest and at > 0 and tokens[at - 1].text in ("int", "short")
    if tokens[at + 1].text == "$":
        rest = rest[1:]
    return is_array or (bool(rest) and rest[0] in (*_ASSIGNS, *_UPDATES))


def _is_a_capacity(value: Node) -> bool:
    """For new HashMap<>(16)."""
    return isinstance(value.value, Arguments) and bool(value.value.callee) and len(value.value) == 1


def _is_path(tokens: Sequence[Token]) -> bool:
    """For self.board.snakes, or squares[4].setLadder."""
    unindexed = [
        token for at, token in enumerate(tokens) if token.text != "[" or at + 1 == len(tokens)
    ]
    names, dots = unindexed[::2], unindexed[1::2]
    return (
        len(names) == len(dots) + 1
        and all(token.kind == "name" for token in names)
        and all(token.text in (".", "->") for token in dots)
    )


def _declared_name(tokens: Sequence[Token]) -> Token | None:
    """The name on the left of an assignment, with its type before it or after it."""
    colon = next((at for at, token in enumerate(tokens) if token.text == ":"), len(tokens))
    if tokens and tokens[0].text in ("if", "else", "elif", "for", "while", "case", "default"):
        return None
    left = list(tokens[:colon])
    if len(left) > 2 and left[0].text == "var" and left[1].kind == "name":
        return left[1]
    if len(left) > 2 and left[-1].text == "{":  # C#'s { get; }
        left.pop()
    dimensions = 0
    while left and left[-1].text == "[":
        dimensions += bool(left.pop())
    has_type = len(left) > 1 and left[-2].kind == "name"
    return left[-1] if left and left[-1].kind == "name" and (has_type or not dimensions) else None


def _without_tuple_assignments(tokens: Sequence[Token]) -> list[Token]:
    """rows, columns = 5, 6 becomes rows = 5, columns = 6."""
    found = list(tokens)
    for at in range(3, len(found) - 3):
        first, comma, second, mark, one, other_comma, two = found[at - 3 : at + 4]
        is_pair = (comma.text, other_comma.text) == (",", ",") and mark.text in _ASSIGNS
        if is_pair and first.begins_line and first.kind == second.kind == "name":
            found[at - 3 : at + 4] = first, mark, one, comma, second, mark, two
    return found


def _statements(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Runs of tokens between commas, semicolons, and line ends that no operator bridges."""
    for run in split(_without_tuple_assignments(tokens), ";", ","):
        start = 0
        for at in range(1, len(run)):
            before, token = run[at - 1], run[at]
            ends = before.kind != "operator" or before.text in ("++", "--")
            ends |= before.text == ":" and token.kind == "name"
            begins = token.kind != "operator" and token.text != "{"
            if token.begins_line and ends and begins:
                yield run[start:at]
                start = at
        if run:
            yield run[start:]
