"""Python files that a user's config names: importing one, and pointing its errors at their own line."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from arithmoscope.errors import UserError


def search_path(file: Path) -> list[Path]:
    """List where a user's file imports from: its folder or its package's, then the working folder."""
    root = file.resolve().parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    return [*dict.fromkeys([root, Path.cwd().resolve()])]


def module_name(file: Path) -> str:
    parts = file.resolve().relative_to(search_path(file)[0]).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def import_user_file(file: Path) -> ModuleType:
    """Run a file that the config names. Nothing that a data file names is ever imported."""
    sys.path[:0] = map(str, search_path(file))
    with errors_at_users_line(file):
        module = import_module(module_name(file))
    if Path(getattr(module, "__file__", None) or "").resolve() != file.resolve():
        raise UserError(f"{file} has the name of another module that is in use. Rename it.")
    return module


@contextmanager
def errors_at_users_line(file: Path) -> Iterator[None]:
    """Turn whatever goes wrong under the user's code into an error at the last line of theirs that ran."""
    try:
        yield
    except Exception as error:
        folder = file.resolve().parent
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename).resolve().parent == folder
        ]
        if not frames:
            raise
        name, last = file.with_name(Path(frames[-1].filename).name), frames[-1]
        raise UserError(
            f"{name}, line {last.lineno}: {type(error).__name__}: {error}\n    {last.line}"
        ) from error
