"""Python source as a tree of plain values. It is parsed, and never run."""

import ast
import re
import textwrap
import warnings
from functools import partial

from ..basics import limits
from ..basics.errors import InputError
from .nodes import Node, Pairs, check_depth, guarded
from .source import Source

_NOT_PYTHON = re.compile(
    r""""[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?|'[^'\n]*+'?|#.*|"""
    r"""(//.*|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*+(?:export )?(?:const|let|var) )""",
    re.MULTILINE,
)


def parse_python(source: Source, text: str) -> Node:
    """Assignments of literals, or one bare literal. JavaScript's are alike. Nothing is run."""
    if len(text) > limits.SOURCE_CODE_BYTES:
        limit = f"{limits.SOURCE_CODE_BYTES // 2**20} MB for Python. Save it as JSON"
        raise source.too_large("the file's size", limit)
    text = _NOT_PYTHON.sub(lambda m: "\n" * m[1].count("\n") if m[1] else m[0], text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = guarded(source, textwrap.dedent(text).replace("\0", "?"), ast.parse)
    except SyntaxError as error:
        if "nested" in error.msg:
            check_depth(source, limits.NESTING + 1, error.lineno)
        message = f"this is not Python: {error.msg}. Paste whole dictionaries, and nothing else."
        raise source.error(message, error.lineno) from None
    statements = [statement for statement in module.body if not _is_inert(statement)]
    if len(statements) == 1 and isinstance(statements[0], ast.Expr):
        return _literal(source, statements[0].value, 0)
    return Node(Pairs(_assignment(source, statement) for statement in statements), None)


def _is_inert(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant(str())):
            return True
    return False


def _assignment(source: Source, statement: ast.stmt) -> tuple[Node, Node]:
    match statement:
        case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)], value) | ast.AnnAssign(
            ast.Name(name) | ast.Attribute(attr=name), value=ast.expr() as value
        ):
            return Node(name, statement.lineno), _literal(source, value, 1)
    raise _is_code(source, statement.lineno)


def _literal(source: Source, node: ast.expr | None, depth: int) -> Node:
    line = getattr(node, "lineno", None)
    check_depth(source, depth, line)
    inner = partial(_literal, source, depth=depth + 1)
    match node:
        case ast.Constant(value):
            return Node(value, line)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
            return Node(-value, line)
        case ast.Name(name):
            return Node({"true": True, "false": False, "null": None}.get(name, name), line)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return Node(list(map(inner, items)), line)
        case ast.Dict(keys, values) if None not in keys:
            return Node(Pairs(zip(map(inner, keys), map(inner, values), strict=True)), line)
        case ast.Call(ast.Name("dict" | "Counter"), [table], []):
            return inner(table)
    raise _is_code(source, line)


def _is_code(source: Source, line: int | None) -> InputError:
    message = "this is code, and code is never run. Keep only plain values, as in SNAKES = {16: 6}."
    return source.error(message, line)
