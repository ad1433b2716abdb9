"""Python files that a user's code runs by ways that its imports do not show, such as `sys.path.insert`."""

import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

from arithmoscope.source.digests import PACKAGE, ROOT, UNCOUNTED, Code, code_files
from arithmoscope.source.syntax import outline
from arithmoscope.store.provenance import Provenance


def watch_helpers(code: Code, helpers: dict[str, str]) -> None:
    """From now on, enter in `helpers` each file that is run, unless it is a library's or `code` counts it."""
    script, *others = map(Path, code.modules)
    if not any(file.suffix == ".py" and file.parent != script.parent for file in others):
        return
    counted = {path.resolve() for path in code_files(code.modules).values()}

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and (name := getattr(arguments[0], "co_filename", "")).endswith(".py"):
            path = Path(name).resolve()
            if path not in counted and not _is_library(path) and path.is_file():
                helpers[os.path.relpath(path)] = outline(path).digest

    sys.addaudithook(on_event)


def edited_helpers(provenance: Provenance) -> list[str]:
    """One that is not here does not count: the results may have been copied from another machine."""
    here = {name: was for name, was in provenance.helpers.items() if Path(name).is_file()}
    return [name for name, was in here.items() if outline(Path(name).resolve()).digest != was]


def _is_library(path: Path) -> bool:
    if path.is_relative_to(ROOT / PACKAGE):
        return bool(UNCOUNTED & {*path.relative_to(ROOT).with_suffix("").parts})
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    return path.is_relative_to(standard) or bool({"site-packages", "dist-packages"} & {*path.parts})
