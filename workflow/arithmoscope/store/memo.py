"""What was worked out from a file, kept between commands. Losing any of it costs only time."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from arithmoscope.store.digests import digest

SCRATCH = Path(".snakemake", "arithmoscope")  # ours, beside Snakemake's own records of this working folder
FOLDER = SCRATCH / "memo"


def make_folder() -> None:
    """Start keeping answers. Without this nothing is kept, so a library call leaves no trace."""
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)


def memoised(key: str, compute: Callable[[], Any]) -> Any:
    """Return what is kept under `key`, or else compute it and keep it."""
    with suppress(OSError, ValueError):
        return json.loads((FOLDER / key).read_bytes())
    value = compute()
    with suppress(OSError):
        (FOLDER / key).write_text(json.dumps(value))
    return value


def once_per_change(read: Callable[[Path], Any], path: Path) -> Any:
    """Return `read(path)`, which is called again only after the file has been written to."""
    state = path.stat()  # unlike the modification time, the change time cannot be set back
    key = digest(read.__name__, str(path), str((state.st_ctime_ns, state.st_size, state.st_ino)))
    return memoised(key, lambda: read(path))
