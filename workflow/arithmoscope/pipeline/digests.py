"""Digests of code and of files. Code is read from its syntax tree, without importing it."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arithmoscope.aliases import PACKAGE, current_name, forwarded_module
from arithmoscope.errors import UserError

ROOT = Path(__file__).resolve().parents[2]


class Code(NamedTuple):
    """A rule's parameter `code`: what its job runs, and the digest of that when the run was planned."""

    digest: str
    modules: tuple[str, ...]


def digest(*parts: str | bytes) -> str:
    joined = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(joined).hexdigest()[:20]


@cache
def code_digest(*modules: str) -> str:
    """A digest of the modules and of the package's modules that they import, less comments and docstrings.

    A name that ends in .py is a script or a user's file. It counts with the local modules that it imports.
    """
    local = {
        name: path for file in modules if file.endswith(".py") for name, path in _local_modules(Path(file))
    }
    ours = [name for name in modules if not name.endswith(".py")]
    named = [name for own, path in local.items() for name in import_names(own, path)]
    # A user's file may take a name from an old module, such as `modular.training`, that is now a package.
    ours += _in_package([*named, *filter(None, map(forwarded_module, named))])
    paths = {name: module_path(name) for name in imported_modules(*ours)} | local
    return digest(*(f"{name} {_tree_digest(paths[name])}" for name in sorted(paths)))


@cache
def file_digest(path: Path) -> str:
    with path.open("rb") as file:  # a user's activations may be gigabytes
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def imported_modules(*modules: str) -> set[str]:
    """The modules, and the package's modules that they import at any remove.

    Settings modules are left out, since a job is given their values. So are imports for type checking alone,
    and `pipeline`, which decides when a job runs but not what it makes.
    """
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += _imports(name)
    return found


def search_path(file: Path) -> list[Path]:
    """The file's folder, or the one that holds its package; then the folder that the run is in."""
    root = file.resolve().parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    return [*dict.fromkeys([root, Path.cwd().resolve()])]


def module_name(file: Path) -> str:
    parts = file.resolve().relative_to(search_path(file)[0]).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _path(module: str, root: Path = ROOT) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


def module_path(module: str) -> Path:
    path = _path(module)
    if path is None:
        raise UserError(f"There is no module {module}: check its name in the study's catalogue.")
    return path


def _local_modules(file: Path) -> Iterator[tuple[str, Path]]:
    """A user's file, and the modules beside it that it imports at any remove, with their packages."""
    roots, waiting, seen = search_path(file), [module_name(file)], {"", PACKAGE}
    while waiting:
        name = waiting.pop()
        if name not in seen and not name.startswith(f"{PACKAGE}."):
            seen.add(name)
            waiting.append(name.rpartition(".")[0])
            if path := next(filter(None, (_path(name, root) for root in roots)), None):
                yield name, path
                waiting += import_names(name, path)


@cache
def syntax_tree(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None


@cache
def _imports(module: str) -> list[str]:
    return _in_package(import_names(module, module_path(module)))


def import_names(module: str, path: Path) -> list[str]:
    """Whatever a module's imports could mean. In `from a import b`, both a and a.b may be modules."""
    names: list[str] = []
    within = f"{module}.__init__" if path.stem == "__init__" else module
    for node in _running_statements(syntax_tree(path)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = within.rsplit(".", node.level)[0] if node.level else None
            base = ".".join(part for part in (parent, node.module) if part)
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return names


def _in_package(names: list[str]) -> list[str]:
    parts = (current_name(name).split(".") for name in names)
    ours = (".".join(name) for name in parts if name[0] == PACKAGE and not {"settings", "pipeline"} & {*name})
    return [name for name in ours if _path(name)]


def _running_statements(node: ast.AST) -> Iterator[ast.AST]:
    """The statements under `node` that run."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr) and not _is_inert(child):
            yield child
            yield from _running_statements(child)


def _is_inert(node: object) -> bool:
    """Whether a statement does nothing: a docstring, or a block for type checking."""
    if isinstance(node, ast.If):
        return ast.unparse(node.test).endswith("TYPE_CHECKING") and not node.orelse
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def _tree_digest(path: Path) -> str:
    return digest(_spell(syntax_tree(path)))


def _spell(node: object) -> str:
    """Like `ast.dump`, but the same in every version of Python, so that results can move between machines."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, list):
        return ",".join(_spell(item) for item in node if not _is_inert(item))
    if not isinstance(node, ast.AST):
        return "" if node is None else str(node)
    if isinstance(node, ast.JoinedStr):
        return f"f({_spell([part for part in node.values if getattr(part, 'value', None) != ''])})"
    fields = ((name, _spell(value)) for name, value in ast.iter_fields(node))
    return f"{type(node).__name__}({';'.join(f'{name}={text}' for name, text in fields if text)})"
