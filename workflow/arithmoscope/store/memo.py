"""Small results kept between commands, under .snakemake/. Losing any of them costs only time."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

FOLDER = Path(".snakemake", "memo")


def digest(*parts: str | bytes) -> str:
    joined = b"\0".join(os.fsencode(part) for part in parts)
    return hashlib.sha256(joined).hexdigest()[:20]


def make_folder() -> None:
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)


def recall(key: str) -> Any:
    """None if nothing whole is kept under this key."""
    try:
        return json.loads((FOLDER / key).read_bytes())
    except (OSError, ValueError):
        return None


def remember(key: str, value: Any) -> None:
    """Nothing is kept without `make_folder`, so a library call leaves no trace. Nor in a read-only folder."""
    with suppress(OSError):
        (FOLDER / key).write_text(json.dumps(value))


def memoised(key: str, compute: Callable[[], Any]) -> Any:
    if (value := recall(key)) is None:
        remember(key, value := compute())
    return value


def file_state(path: str | Path) -> list[int] | None:
    """What any write to a file changes. Unlike the modification time, the change time cannot be set back."""
    try:
        state = os.stat(path)
    except OSError:
        return None
    return [state.st_ctime_ns, state.st_size, state.st_ino]
