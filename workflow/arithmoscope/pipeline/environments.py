"""The Python that jobs run in: this one, or a conda environment that Snakemake builds."""

import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from arithmoscope.source.digests import ROOT
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.digests import digest

FOLDER = Path(".snakemake", "environments")


def shell_safe_executable() -> str:
    """Snakemake starts jobs by `sys.executable` without quoting it, which fails if that has a space in it.

    Such an environment gets a link inside the working folder, from which every job starts, on any node.
    """
    executable = Path(sys.executable)
    if re.fullmatch(r"[\w/.+-]+", sys.executable) or not executable.is_relative_to(sys.prefix):
        return sys.executable
    environment = Path(sys.prefix).resolve()
    link = FOLDER / digest(str(environment))
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(environment)
    return str(link / executable.relative_to(sys.prefix))


def deployable(environment: Path) -> Path:
    """A file of envs/ as Snakemake can build it elsewhere: with the lock written out, and this package."""
    pins = environment.with_name("requirements.lock").read_text(encoding="utf-8").splitlines()
    listed = "\n      ".join(f'- "{pin}"' for pin in pins)
    copy = FOLDER.absolute() / environment.name
    write_atomically(
        copy, environment.read_text(encoding="utf-8").replace("- --requirement requirements.lock", listed)
    )
    packages = "$(python -c 'import site; print(site.getsitepackages()[0])')"
    add_package = f'#!/usr/bin/env bash\necho {shlex.quote(str(ROOT))} > "{packages}/arithmoscope.pth"\n'
    write_atomically(copy.with_suffix(".post-deploy.sh"), add_package)
    return copy
