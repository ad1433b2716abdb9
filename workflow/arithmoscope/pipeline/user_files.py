"""Files that a user's code turns out to use: modules that its imports do not show, and data that it reads."""

import ast
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from arithmoscope.source.digests import PACKAGE, ROOT, Code, is_ignored, outside_files, package_files
from arithmoscope.source.syntax import outline, syntax_tree
from arithmoscope.source.user_code import module_name
from arithmoscope.store.digests import file_digest
from arithmoscope.store.memo import once_per_change
from arithmoscope.store.provenance import Provenance

SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/share", "/usr/lib", "/System", sysconfig.get_path("stdlib"))
LIBRARY_FOLDERS = {"site-packages", "dist-packages", "__pycache__", ".cache", ".matplotlib", ".snakemake"}
CACHE_VARIABLES = ("JAX_COMPILATION_CACHE_DIR", "MPLCONFIGDIR")  # each may name another folder for a cache
WRITING = os.O_WRONLY | os.O_RDWR


class UserFiles:
    """Watches this process for the files that a user's code runs or reads."""

    def __init__(self) -> None:
        self._code = Code()
        self._counted: set[Path] = set()  # by the digest of the job's code
        self._users_modules: set[str] = set()
        self._used: dict[Path, str] = {}
        self._written: set[Path] = set()
        self._busy = False
        sys.addaudithook(self._on_event)

    def watch(self, code: Code, files: tuple[Path, ...]) -> None:
        """Begin to watch a user's `files`, which are part of `code`."""
        self._code = code
        self._counted |= {path.resolve() for path in (package_files(code) | outside_files(code)).values()}
        for module in outside_files(Code(files=files)).values():
            self._add_module(module.resolve())

    def digests(self) -> dict[str, str]:
        """Digest each file that was used, unless the job has also changed it."""
        read_only = {path: was for path, was in self._used.items() if path not in self._written}
        return {os.path.relpath(path): was for path, was in read_only.items() if _digest(path) == was}

    def _add_module(self, module: Path) -> None:
        """Enter a user's module, and each file that it names: libraries such as HDF5 open files unseen."""
        self._users_modules.add(str(module))
        for node in ast.walk(syntax_tree(module)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                for path in (Path(node.value), module.parent / node.value):
                    if os.path.isfile(path):
                        self._use(path.resolve())

    def _use(self, path: Path) -> None:
        if path not in self._counted and path not in self._used and not _is_library(path, self._code):
            self._used[path] = _digest(path) or ""

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._busy or event not in ("exec", "open"):
            return
        self._busy = True  # digesting a file opens it
        try:
            if event == "exec":
                self._on_run(getattr(arguments[0], "co_filename", ""))
            elif not isinstance(arguments[0], int) and self._is_called_by_user(sys._getframe()):
                self._on_open(os.fsdecode(arguments[0]), flags=arguments[2])
        finally:
            self._busy = False

    def _on_run(self, name: str) -> None:
        path = Path(name).resolve()
        if name.endswith(".py") and path.is_file() and not _is_library(path, self._code):
            self._use(path)
            if not path.is_relative_to(ROOT / PACKAGE):
                self._add_module(path)

    def _on_open(self, name: str, flags: int) -> None:
        if flags & WRITING:
            self._written.add(Path(name).resolve())
        elif not name.endswith((".py", ".pyc")) and os.path.isfile(name):
            self._use(Path(name).resolve())

    def _is_called_by_user(self, frame: FrameType | None) -> bool:
        while frame and _resolved(frame.f_code.co_filename) not in self._users_modules:
            frame = frame.f_back
        return frame is not None


@cache
def user_files() -> UserFiles:
    """Give the one watch of this process. A module runs only once, so all its jobs must share what it saw."""
    return UserFiles()


def edited_user_files(provenance: Provenance) -> dict[str, str]:
    """Give the new digest of each such file that has changed. One that is absent is not compared."""
    digests = {name: _digest(Path(name).resolve()) for name in provenance.helpers}
    return {name: now for name, now in digests.items() if now and now != provenance.helpers[name]}


def _digest(path: Path) -> str | None:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return None
    return outline(path).digest if path.suffix == ".py" else once_per_change(file_digest, path)


def _is_library(path: Path, code: Code) -> bool:
    """Tell whether a file is the system's or a library's, or one of ours that `code` leaves out."""
    if path.is_relative_to(ROOT / PACKAGE):
        return path.suffix != ".py" or is_ignored(module_name(path), code)
    caches = [os.environ[name] for name in CACHE_VARIABLES if os.environ.get(name)]
    is_inside = any(path.is_relative_to(_resolved(folder)) for folder in (*SYSTEM, *caches))
    return is_inside or bool(LIBRARY_FOLDERS & {*path.parts})


_resolved = cache(os.path.realpath)
