"""What a Python file does and imports, read from its syntax tree without running it."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.store.digests import digest
from arithmoscope.store.memo import memoised

_THIS_READER = digest(Path(__file__).read_bytes())
_ERRORS = ("UserError", "unreadable")
_MESSAGES = (*_ERRORS, "warn", "debug", "info", "warning", "error", "exception")


class Outline(NamedTuple):
    """What a file does and imports.

    `digest` leaves out comments, docstrings and the wording of errors and of the log. `imports` has whatever
    the imports could mean: in `from a import b`, both a and a.b may be modules. A relative import begins
    with its dots.
    """

    digest: str
    imports: list[str]


@cache
def outline(path: Path) -> Outline:
    def read() -> Outline:
        return Outline(digest(spell(syntax_tree(path))), [*_imports(syntax_tree(path))])

    return Outline(*memoised(digest(_THIS_READER, _source(path)), read))


@cache
def syntax_tree(path: Path) -> ast.Module:
    try:
        return ast.parse(_source(path))
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None


def spell(node: object, in_message: bool = False) -> str:
    """Like `ast.dump`, but the same in every version of Python, so that results can move between machines."""
    if in_message and (isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)):
        return "text"
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, list):
        return ",".join(spell(item, in_message) for item in node if not _is_inert(item))
    if not isinstance(node, ast.AST):
        return "" if node is None else str(node)
    if isinstance(node, ast.JoinedStr):
        return f"f({spell([part for part in node.values if getattr(part, 'value', None) != ''])})"
    in_message = in_message or _is_message(node)
    fields = ((name, spell(value, in_message)) for name, value in ast.iter_fields(node))
    return f"{type(node).__name__}({';'.join(f'{name}={text}' for name, text in fields if text)})"


@cache
def _source(path: Path) -> bytes:
    return path.read_bytes()


def _imports(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            base = "." * child.level + (child.module or "")
            prefix = f"{base}." if child.module else base
            yield base
            yield from (prefix + alias.name for alias in child.names)
        elif not isinstance(child, ast.expr) and not _is_inert(child):
            yield from _imports(child)


def _is_inert(node: object) -> bool:
    """Whether a statement does nothing: a docstring, or a block for type checking."""
    if isinstance(node, ast.If):
        return _last_name(node.test) == "TYPE_CHECKING" and not node.orelse
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_message(node: ast.AST) -> bool:
    """Whether a statement raises an error, or only makes one or logs. Its text then reaches no result."""
    call = node.value if isinstance(node, ast.Expr | ast.Return) else None
    if isinstance(call, ast.Call):
        return _last_name(call.func) in (_MESSAGES if isinstance(node, ast.Expr) else _ERRORS)
    return isinstance(node, ast.Raise)


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
