"""A name for this Python that survives a shell."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from arithmoscope.pipeline.source import digest


def shell_safe_executable() -> str:
    """Snakemake starts jobs by `sys.executable` without quoting it, which fails if that has a space in it.

    Such an environment gets a link inside the working folder, from which every job starts, on any node.
    """
    executable = Path(sys.executable)
    if re.fullmatch(r"[\w/.+-]+", sys.executable) or not executable.is_relative_to(sys.prefix):
        return sys.executable
    environment = Path(sys.prefix).resolve()
    link = Path(".snakemake", "environments", digest(str(environment)))
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(environment)
    return str(link / executable.relative_to(sys.prefix))
