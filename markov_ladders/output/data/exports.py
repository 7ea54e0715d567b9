"""A matrix in the formats that other programs read."""

from collections.abc import Callable, Iterator

from ...basics.errors import InputError
from ...basics.numbers import Exact
from ...basics.text import visible
from ...queries.matrix import Matrix, exact
from ..documents.blocks import Math
from ..renderers.latex import escape, formula
from .formats import csv_lines


def _csv(matrix: Matrix, about: list[str]) -> Iterator[str]:
    yield csv_lines([["to" if matrix._transposed else "from", *matrix.targets]])
    yield csv_lines(
        [label, *row] for label, row in zip(matrix.states, matrix.to_fractions(), strict=True)
    )


def _latex(matrix: Matrix, about: list[str]) -> Iterator[str]:
    """A labelled array, to be put into a document. It needs no package."""
    yield from (f"% {escape(line)}\n" for line in about)
    yield f"\\[\n\\begin{{array}}{{r|*{{{len(matrix.targets)}}}{{c}}}}\n"
    header = ["", *(rf"\mbox{{{escape(label)}}}" for label in matrix.targets)]
    yield " & ".join(header) + " \\\\ \\hline\n"
    for label, row in zip(matrix.states, matrix.to_fractions(), strict=True):
        cells = [rf"\mbox{{{escape(label)}}}", *(formula(Math(it)) for it in row)]
        yield " & ".join(cells) + " \\\\[3pt]\n"
    yield "\\end{array}\n\\]\n"


def _mtx(matrix: Matrix, about: list[str]) -> Iterator[str]:
    yield "%%MatrixMarket matrix coordinate real general\n"
    about = [
        *about,
        "Entries are rounded to the nearest double.",
        f"rows: {' '.join(matrix.states)}",
        f"columns: {' '.join(matrix.targets)}",
    ]
    yield from (f"% {line}\n" for line in about)
    yield f"{len(matrix.states)} {len(matrix.targets)} {sum(map(len, matrix._rows))}\n"
    yield from (f"{row + 1} {column + 1} {float(it)!r}\n" for row, column, it in matrix.entries())


def _dot(matrix: Matrix, about: list[str]) -> Iterator[str]:
    title = about[0].replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    yield f'digraph chain {{\n  label="{title}";\n  rankdir=LR;\n  node [shape=circle];\n'
    for state in dict.fromkeys(matrix._sources + matrix._targets):
        yield f'  "{state.label}"{" [shape=doublecircle]" if state.absorbing else ""};\n'
    states, targets = matrix.states, matrix.targets
    yield from (
        f'  "{states[row]}" -> "{targets[column]}" [label="{it}"];\n'
        for row, column, it in matrix.entries()
    )
    yield "}\n"


def _prism(matrix: Matrix, about: list[str]) -> Iterator[str]:
    """A step is the action `turn` where a turn surely begins, and otherwise `roll`."""
    if matrix._part != "P" or matrix._transposed or matrix._power != 1:
        raise InputError(
            "a PRISM model is the whole chain. Leave out --part, --power and --transpose."
        )
    states = matrix._sources
    yield from (f"// {line}\n" for line in about)
    yield "dtmc\n\nmodule game\n"
    yield f"  s : [0..{len(states) - 1}] init {matrix.states.index(matrix._start)};\n"
    for index, (state, row) in enumerate(zip(states, matrix._rows, strict=True)):
        action = "turn" if state.turns == 1 and matrix.step != "roll" else "roll"
        steps = " + ".join(
            f"{_prism_number(exact(chance))}:(s'={target})" for target, chance in row.items()
        )
        yield f"  [{action}] s={index} -> {steps}; // {state.label}\n"
    finished = [at for at, it in enumerate(states) if it.absorbing and it.square == matrix._last]
    playing = sum(not state.absorbing for state in states)
    yield f'endmodule\n\nlabel "finished" = {f"s={finished[0]}" if finished else "false"};\n'
    yield f'\nrewards "steps"\n  s<{playing} : 1;\nendrewards\n\nrewards "turns"\n'
    first = 0
    for index, state in enumerate(states[:playing]):
        if index + 1 == playing or states[index + 1].turns != state.turns:
            yield f"  s>={first} & s<={index} : {_prism_number(exact(state.turns))};\n"
            first = index + 1
    yield "endrewards\n"


def _prism_number(value: Exact) -> str:
    """PRISM's integers have 32 bits, so longer ones are written as decimals."""
    return "/".join(f"{part}.0" if len(part) > 9 else part for part in str(value).split("/"))


WRITERS: dict[str, Callable[[Matrix, list[str]], Iterator[str]]] = {
    "csv": _csv,
    "latex": _latex,
    "mtx": _mtx,
    "prism": _prism,
    "dot": _dot,
}


def export(matrix: Matrix, form: str, about: list[str]) -> str:
    """`about` is lines for a comment, where the format has comments."""
    return "".join(WRITERS[form](matrix, [visible(line) for line in about]))
