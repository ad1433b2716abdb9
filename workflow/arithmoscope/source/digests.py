"""Digests of files, and of code together with all that it imports."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.source.syntax import outline
from arithmoscope.store.memo import digest

PACKAGE = "arithmoscope"
ROOT = Path(__file__).resolve().parents[2]
# A job is given the settings' values. The others decide when it runs and by what name, not what it makes.
UNCOUNTED = {"settings", "pipeline", "execution"}


class Code(NamedTuple):
    """A rule's parameter `code`: what its job runs, and the digest of that when the run was planned."""

    digest: str
    modules: tuple[str, ...]


@cache
def code_of(scripts: Path, *names: str | Path) -> Code:
    """A name is that of a file in the folder `scripts` or of a module. A path is a user's own file."""
    modules = [scripts / name if isinstance(name, str) and name.endswith(".py") else name for name in names]
    return Code(code_digest(*map(str, modules)), tuple(map(str, modules)))


def code_digest(*modules: str) -> str:
    files = code_files(modules)
    return digest(*(f"{name} {outline(files[name]).digest}" for name in sorted(files)))


def code_files(modules: Iterable[str]) -> dict[str, Path]:
    """The modules and the package's modules that they import, by name.

    A name that ends in .py is a script or a user's file. It counts with the local modules that it imports.
    """
    files, ours = ([name for name in modules if name.endswith(".py") == side] for side in (True, False))
    local = {name: path for file in files for name, path in _local_modules(Path(file))}
    named = [name for own, path in local.items() for name in import_names(own, path)]
    ours += _in_package(named)
    return {name: module_path(name) for name in imported_modules(*ours)} | local


@cache
def file_digest(path: Path) -> str:
    with path.open("rb") as file:  # a user's activations may be gigabytes
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def imported_modules(*modules: str) -> set[str]:
    """The modules, those of the package that they import at any remove, and the packages that hold them."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += _imports(name)
    return found


def import_names(module: str, path: Path) -> list[str]:
    """Whatever a module's imports could mean, as full names."""
    within, names = f"{module}.__init__" if path.stem == "__init__" else module, []
    for name in outline(path).imports:
        dots = len(name) - len(name.lstrip("."))
        names.append(f"{within.rsplit('.', dots)[0]}.{name[dots:]}".rstrip(".") if dots else name)
    return names


def search_path(file: Path) -> list[Path]:
    """The file's folder, or the one that holds its package; then the folder that the run is in."""
    root = file.resolve().parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    return [*dict.fromkeys([root, Path.cwd().resolve()])]


def module_name(file: Path) -> str:
    parts = file.resolve().relative_to(search_path(file)[0]).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def module_path(module: str) -> Path:
    path = _path(module)
    if path is None:
        raise UserError(f"There is no module {module}: check its name in the study's catalogue.")
    return path


@cache
def _path(module: str, root: Path = ROOT) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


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
def _imports(module: str) -> list[str]:
    return _in_package([module.rpartition(".")[0], *import_names(module, module_path(module))])


def _in_package(names: list[str]) -> list[str]:
    parts = (name.split(".") for name in names)
    ours = (".".join(name) for name in parts if name[0] == PACKAGE and not UNCOUNTED & {*name})
    return [name for name in ours if _path(name)]
