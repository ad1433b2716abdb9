"""Digests of code, together with all that it imports."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.source.syntax import outline
from arithmoscope.source.user_code import module_name, search_path
from arithmoscope.store.digests import digest

PACKAGE = "arithmoscope"
ROOT = Path(__file__).resolve().parents[2]
# A job is given the settings' values. The others decide when it runs, and not what it makes.
UNCOUNTED = {"settings", "pipeline", "source"}


class Code(NamedTuple):
    """What a job runs: modules of the package, files outside it, and all that these import.

    `ignoring` names modules and packages that the job imports, but that cannot change its result.
    """

    modules: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    ignoring: tuple[str, ...] = ()


@cache
def code_digest(code: Code) -> str:
    """Digest the syntax trees. Comments, docstrings, messages and the files' places do not count."""
    files = package_files(code) | outside_files(code)
    return digest(*(f"{name} {outline(files[name]).digest}" for name in sorted(files)))


def package_files(code: Code) -> dict[str, Path]:
    """Find the package's modules that the code imports at any remove, by name."""
    imported = [name for module, path in outside_files(code).items() for name in _import_names(module, path)]
    waiting = [*code.modules, *_in_package(imported)]
    found: dict[str, Path] = {}
    while waiting:
        name = waiting.pop()
        if name not in found and not is_ignored(name, code):
            found[name] = module_path(name)
            waiting += _imports(name)
    return found


def outside_files(code: Code) -> dict[str, Path]:
    """Find the code's own files, and the modules beside them that they import, by name."""
    return {name: path for file in code.files for name, path in _local_modules(file)}


def is_ignored(module: str, code: Code) -> bool:
    """Tell whether a module of the package is left out. The package itself only lists the public names."""
    if module == PACKAGE or UNCOUNTED & {*module.split(".")}:
        return True
    return any(f"{module}.".startswith(f"{PACKAGE}.{name}.") for name in code.ignoring)


def module_path(module: str) -> Path:
    path = _find(module)
    if path is None:
        raise UserError(f"There is no module {module}: check its name in the study's catalogue.")
    return path


@cache
def _find(module: str, root: Path = ROOT) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


def _local_modules(file: Path) -> Iterator[tuple[str, Path]]:
    """Yield a file, and the modules beside it that it imports at any remove, with their packages."""
    roots = search_path(file)
    waiting = [module_name(file)]
    seen = {"", PACKAGE}
    while waiting:
        name = waiting.pop()
        if name in seen or name.startswith(f"{PACKAGE}."):
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        if path := next(filter(None, (_find(name, root) for root in roots)), None):
            yield name, path
            waiting += _import_names(name, path)


def _import_names(module: str, path: Path) -> list[str]:
    """List whatever a module's imports could mean, as full names."""
    importer = f"{module}.__init__" if path.stem == "__init__" else module
    names = []
    for name in outline(path).imports:
        dots = len(name) - len(name.lstrip("."))
        names.append(f"{importer.rsplit('.', dots)[0]}.{name[dots:]}".rstrip(".") if dots else name)
    return names


@cache
def _imports(module: str) -> list[str]:
    package = module.rpartition(".")[0]
    return _in_package([package, *_import_names(module, module_path(module))])


def _in_package(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith(f"{PACKAGE}.") and _find(name)]
