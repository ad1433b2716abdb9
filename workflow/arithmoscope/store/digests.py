"""Short digests of text and of files."""

import hashlib
import os
from pathlib import Path

LENGTH = 20  # hexadecimal digits


def digest(*parts: str | bytes) -> str:
    joined = b"\0".join(os.fsencode(part) for part in parts)
    return hashlib.sha256(joined).hexdigest()[:LENGTH]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:  # a user's activations may be gigabytes
        return hashlib.file_digest(file, "sha256").hexdigest()[:LENGTH]
