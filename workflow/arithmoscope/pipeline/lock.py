"""A lock on the results folder. Snakemake's own is on the working folder, of which several may share one.

It is a file for each run, since `flock` fails on some cluster file systems.
"""

import json
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.store.atomic import write_atomically

LOCKS = ".locks"


class Holder(NamedTuple):
    folder: str
    machine: str
    process: int


@contextmanager
def lock_results(root: Path, alone: bool = False) -> Iterator[None]:
    """Hold a results folder against runs from other working folders or, if `alone`, against every run.

    Runs from one working folder may go side by side, since Snakemake keeps them from each other's files.
    """
    this_run = Holder(str(Path.cwd()), platform.node(), os.getpid())
    lock = root / LOCKS / f"{this_run.machine}-{this_run.process}.json"
    write_atomically(lock, json.dumps(this_run._asdict()))  # first, so that of two at once neither is missed
    try:
        for path, other in _holders(root):
            if other.folder != this_run.folder or (alone and other != this_run):
                raise UserError(
                    f"{root} is in use by a run in {other.folder}, on {other.machine}. Wait for it, or set "
                    f"another `results`. If that run was killed, delete {path}."
                )
        yield
    finally:
        lock.unlink(missing_ok=True)


def _holders(root: Path) -> Iterator[tuple[Path, Holder]]:
    """Yield the runs that hold the folder. A file that names no run, or a dead one here, holds nothing."""
    for path in root.glob(f"{LOCKS}/*.json"):
        with suppress(OSError, ValueError, TypeError, OverflowError):
            holder = Holder(**json.loads(path.read_bytes()))
            if holder.machine == platform.node():
                os.getpgid(holder.process)
            yield path, holder
