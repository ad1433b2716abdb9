"""What a module's code is and what it asks for, read from its syntax tree without importing it."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.pipeline.local import module_name, search_path

PACKAGE = "arithmoscope"
ROOT = Path(__file__).resolve().parents[2]


def digest(*parts: str | bytes) -> str:
    joined = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(joined).hexdigest()[:20]


@cache
def code_digest(*modules: str) -> str:
    """A digest of the modules and of the package's modules that they import, less comments and docstrings.

    A name that ends in .py is a user's own file. It counts with the local modules that it imports.
    """
    local = {name: path for file in modules if file.endswith(".py") for name, path in _local(Path(file))}
    ours = [name for name in modules if not name.endswith(".py")]
    ours += [name for own, path in local.items() for name in _in_package(_named(own, path))]
    paths = {name: _found(name) for name in imported(*ours)} | local
    return digest(*(f"{name} {_tree_digest(paths[name])}" for name in sorted(paths)))


@cache
def file_digest(path: Path) -> str:
    if path.suffix == ".py":
        return code_digest(str(path))
    with path.open("rb") as file:  # a user's activations may be gigabytes
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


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
    """The parameter names of all a module's functions under `@decorator(…)`, or one named like it."""
    return tuple(
        name
        for node in _functions(module)
        if any(
            isinstance(call, ast.Call) and ast.unparse(call.func).startswith(decorator)
            for call in node.decorator_list
        )
        for name in _names(node)
    )


def _names(function: ast.FunctionDef) -> tuple[str, ...]:
    return tuple(argument.arg for argument in (*function.args.args, *function.args.kwonlyargs))


def _functions(module: str) -> list[ast.FunctionDef]:
    return [node for node in _tree(_found(module)).body if isinstance(node, ast.FunctionDef)]


def _path(module: str, root: Path = ROOT) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


def _found(module: str) -> Path:
    path = _path(module)
    if path is None:
        raise UserError(f"There is no module {module}: check its name in the study's catalogue.")
    return path


def _local(file: Path) -> Iterator[tuple[str, Path]]:
    """A user's file, and the modules beside it that it imports at any remove, with their packages."""
    roots, waiting, seen = search_path(file), [module_name(file)], {"", PACKAGE}
    while waiting:
        name = waiting.pop()
        if name not in seen and not name.startswith(f"{PACKAGE}."):
            seen.add(name)
            waiting.append(name.rpartition(".")[0])
            if path := next(filter(None, (_path(name, root) for root in roots)), None):
                yield name, path
                waiting += _named(name, path)


@cache
def _tree(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None


@cache
def _imports(module: str) -> list[str]:
    return _in_package(_named(module, _found(module)))


def _named(module: str, path: Path) -> list[str]:
    """Whatever a module's imports could mean. In `from a import b`, both a and a.b may be modules."""
    names: list[str] = []
    within = f"{module}.__init__" if path.stem == "__init__" else module
    for node in _running(_tree(path)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = within.rsplit(".", node.level)[0] if node.level else None
            base = ".".join(part for part in (parent, node.module) if part)
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return names


def _in_package(names: list[str]) -> list[str]:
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
def _tree_digest(path: Path) -> str:
    return digest(_spelled(_tree(path)))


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
