"""What made a published result: the commit, the settings and the machine."""

import os
import platform
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from arithmoscope.report.sources import WORKFLOW
from arithmoscope.store.records import read_provenance
from arithmoscope.tasks.task import table_file

CODE = ("workflow", "rules", "Snakefile")
PATHS = ("zhong_folder", "mnist_folder", "file", "source")


def commit() -> str:
    """The last commit that touched the code. Results that are current are what that code makes."""

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(WORKFLOW), *arguments, "--", *CODE]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    try:
        last = git("log", "-1", "--format=%h", "--abbrev=12")
        edited = git("status", "--porcelain")
    except (OSError, subprocess.CalledProcessError):
        last = edited = ""
    if not last:
        return "none (not a git checkout)"
    return f"{last}, with edits that were not committed" if edited else last


def trained_by(checkpoints: Iterable[Path]) -> list[dict[str, str]]:
    """What each checkpoint says of the code that trained it. One that stayed on a cluster has only a name."""
    lines = []
    for path in dict.fromkeys(checkpoints):
        line = {"network": f"{path.parent.name}/{path.stem}"}
        if path.exists():
            provenance = read_provenance(path)
            line |= {"code": provenance.code, **provenance.libraries}
        lines.append(line)
    return lines


def hardware() -> str:
    """Describe this machine's processor, memory and system."""
    info = Path("/proc/cpuinfo")
    named = re.search(r"^model name\s*: (.+)$", info.read_text() if info.exists() else "", re.MULTILINE)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    processor = named[1] if named else platform.processor()
    return (
        f"{os.cpu_count()} cores of {processor} ({platform.machine()}), {memory:.0f} GB, {platform.system()}"
    )


def without_folders(settings: Any, key: str = "") -> Any:
    """The settings, with only the last part of each path, since the rest is nobody else's business."""
    if isinstance(settings, dict):
        return {name: without_folders(value, name) for name, value in settings.items()}
    if isinstance(settings, list):
        return [without_folders(value, key) for value in settings]
    is_path = isinstance(settings, str) and (
        key in (*PATHS, "logits") or (key == "task" and table_file(settings))
    )
    return PurePath(settings).name if is_path else settings
