"""What a module's code is and what it asks for, read from its syntax tree without importing it."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from arithmoscope.errors import UserError

PACKAGE = "arithmoscope"
ROOT = Path(__file__).resolve().parents[2]


def digest(*parts: str | bytes) -> str:
    joined = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(joined).hexdigest()[:20]


@cache
def code_digest(*modules: str) -> str:
    """A digest of the modules and of all the package's modules that they import, less comments and docstrings."""
    return digest(*(f"{name} {_module_digest(name)}" for name in sorted(imported(*modules))))


@cache
def file_digest(path: Path) -> str:
    return digest(path.read_bytes())


def imported(*modules: str) -> set[str]:
    """The modules, and the package's modules that they import at any remove.

    Settings modules are left out, since a job is given their values. So are imports for type checking alone.
    """
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += _imports(name)
    return found


@cache
def parameters(module: str, function: str) -> tuple[str, ...]:
    """The parameter names of a module's function, which say what a job must give it."""
    for node in _functions(module):
        if node.name == function:
            return _names(node)
    raise UserError(f"{_path(module)} must define a function named {function}.")


def decorated_parameters(module: str, decorator: str) -> tuple[str, ...]:
    """The parameter names of all a module's functions under `@decorator(…)`."""
    return tuple(
        name
        for node in _functions(module)
        if any(
            isinstance(call, ast.Call) and ast.unparse(call.func) == decorator for call in node.decorator_list
        )
        for name in _names(node)
    )


def _names(function: ast.FunctionDef) -> tuple[str, ...]:
    return tuple(argument.arg for argument in (*function.args.args, *function.args.kwonlyargs))


def _functions(module: str) -> list[ast.FunctionDef]:
    return [node for node in _tree(module).body if isinstance(node, ast.FunctionDef)]


def _path(module: str) -> Path | None:
    stem = ROOT.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


@cache
def _tree(module: str) -> ast.Module:
    path = _path(module)
    if path is None:
        raise UserError(f"There is no module {module}: check its name in the study's catalogue.")
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None


@cache
def _imports(module: str) -> list[str]:
    names: list[str] = []
    for node in _running(_tree(module)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = module.rsplit(".", node.level)[0] if node.level else None
            base = ".".join(part for part in (parent, node.module) if part)
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    parts = (name.split(".") for name in names)
    ours = (".".join(name) for name in parts if name[0] == PACKAGE and "settings" not in name)
    return [name for name in ours if _path(name)]


def _running(node: ast.AST) -> Iterator[ast.AST]:
    """The statements under `node` that run."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr) and not _inert(child):
            yield child
            yield from _running(child)


def _inert(node: object) -> bool:
    """Whether a statement does nothing: a docstring, or a block for type checking."""
    if isinstance(node, ast.If):
        return ast.unparse(node.test).endswith("TYPE_CHECKING") and not node.orelse
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def _module_digest(module: str) -> str:
    return digest(_spelled(_tree(module)))


def _spelled(node: object) -> str:
    """Like `ast.dump`, but the same in every version of Python, so that results can move between machines."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, list):
        return ",".join(_spelled(item) for item in node if not _inert(item))
    if not isinstance(node, ast.AST):
        return "" if node is None else str(node)
    if isinstance(node, ast.JoinedStr):
        return f"f({_spelled([part for part in node.values if getattr(part, 'value', None) != ''])})"
    fields = ((name, _spelled(value)) for name, value in ast.iter_fields(node))
    return f"{type(node).__name__}({';'.join(f'{name}={text}' for name, text in fields if text)})"
