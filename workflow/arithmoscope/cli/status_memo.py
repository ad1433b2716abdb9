"""The last answer of `status`, which stands for as long as no file that it read has changed."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.store import memo

UNREAD = ("logs", "benchmarks", ".cache", ".locks")
PASSING = re.compile(r"^/(proc/|sys/fs/|sys/devices/|dev/null)|/(__pycache__|\.snakemake/|source-cache/)")


def recalled_status(arguments: Sequence[str]) -> str | None:
    kept = memo.recall(_key(arguments))
    unchanged = kept and all(memo.file_state(path) == state for path, state in kept["files"].items())
    return kept["text"] if unchanged and kept["variables"] == _variables() else None


def remembered_status(arguments: Sequence[str], describe: Callable[[], tuple[str, Path]]) -> str:
    """`describe` gives the text and the results folder. Loading Snakemake is most of what it takes."""
    if text := recalled_status(arguments):
        return text
    key, variables = _key(arguments), _variables()
    memo.make_folder()
    memo.remember(key, None)
    began, opened = memo.file_state(memo.FOLDER / key), _watch_reading()
    text, results = describe()
    files = {path: memo.file_state(path) for path in _files_behind(opened, results)}
    # A file that changed meanwhile may have been read before it did.
    if began and all(state is None or state[0] < began[0] for state in files.values()):
        memo.remember(key, {"variables": variables, "files": files, "text": text})
    return text


def _key(arguments: Sequence[str]) -> str:
    return memo.digest("status", os.getcwd(), sys.executable, __file__, *arguments)


def _variables() -> str:
    names = sorted(os.environ.keys() - {"_", "OLDPWD", "SHLVL"})
    return memo.digest(*(f"{name}={os.environ[name]}" for name in names))


def _watch_reading() -> set[Any]:
    opened = set()

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir") and isinstance(arguments[0], str | Path):
            opened.add(arguments[0])

    sys.addaudithook(on_event)
    return opened


def _files_behind(opened: set[Any], results: Path) -> Iterator[str]:
    """A folder stands for the files that were looked for in it and not found."""
    modules = (getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()])
    paths = map(os.path.abspath, (*opened, *filter(None, modules)))
    read = {path for path in paths if not PASSING.search(path)}
    yield from read
    yield from {os.path.dirname(path) for path in read if path.endswith(".py")}
    yield from (os.getcwd(), str(results))
    for folder, inner, names in os.walk(results, followlinks=True):
        inner[:] = [name for name in inner if name not in UNREAD]
        yield from (folder, *(os.path.join(folder, name) for name in names))
