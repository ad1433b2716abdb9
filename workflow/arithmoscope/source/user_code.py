"""Python files that a user's config names: importing one, and pointing its errors at their own line."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from arithmoscope.errors import UserError


class UserCode(NamedTuple):
    """A function or a class that a config names as `FILE.py:NAME`."""

    file: Path
    name: str

    @classmethod
    def parse(cls, text: object, key: str) -> "UserCode":
        """Read the value of the setting `key`, and check its file without running it."""
        parts = re.fullmatch(r"(.+\.py) *: *(\w+)", text.strip()) if isinstance(text, str) else None
        if not parts:
            raise UserError(f"{key} must be FILE.py:NAME, such as mine.py:make, and it is {text!r}.")
        file = Path(parts[1]).expanduser()
        if not file.is_file():
            raise UserError(f"{key}: there is no file {parts[1]}. Paths start from the folder where you run.")
        if "." in file.stem:
            raise UserError(f"{key}: Python cannot import a name like {file.name}.")
        return cls(file, parts[2])

    def __str__(self) -> str:
        return f"{self.file}:{self.name}"

    def load(self) -> Any:
        """Run the file, and give what it defines under this name."""
        module = import_user_file(self.file)
        if not hasattr(module, self.name):
            raise UserError(f"{self.file} must define {self.name}.")
        return getattr(module, self.name)


def check_call(function: Callable[..., Any], *arguments: str, **options: Any) -> None:
    """Refuse a user's function or class that does not take so many arguments, and these keywords."""
    name = getattr(function, "__name__", type(function).__name__)
    if not callable(function):
        raise UserError(f"A function of ({', '.join(arguments)}) is needed, and this is {name}.")
    # Equinox gives all its classes the signature of their metaclass.
    called = partial(function.__init__, None) if isinstance(function, type) else function  # type: ignore[misc]
    try:
        inspect.signature(called).bind(*arguments, **options)
    except TypeError as error:
        call = ", ".join([*arguments, *(f"{key}=…" for key in options)])
        raise UserError(f"{name}({call}) does not fit: {error}.") from None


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
def errors_at_users_line(*files: Path) -> Iterator[None]:
    """Turn whatever goes wrong under the user's code into an error at the last line of theirs that ran."""
    try:
        yield
    except Exception as error:
        beside = {file.resolve().parent: file for file in files}
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.endswith(".py") and Path(frame.filename).resolve().parent in beside
        ]
        if not frames:
            raise
        last = frames[-1]
        path = Path(last.filename).resolve()
        kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
        raise UserError(
            f"{beside[path.parent].with_name(path.name)}, line {last.lineno}: {kind}{error}\n    {last.line}"
        ) from error
