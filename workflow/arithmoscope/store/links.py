"""A second name for a finished file."""

import os
import shutil
from pathlib import Path

from arithmoscope.store.atomic import atomic_path


def link(source: Path, target: Path) -> None:
    """A hard link where the file system has them, and otherwise a copy. No result is ever edited in place."""
    with atomic_path(target) as scratch:
        try:
            os.link(source, scratch)
        except OSError:
            shutil.copyfile(source, scratch)
