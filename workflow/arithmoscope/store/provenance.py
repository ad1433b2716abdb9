"""The record that every stored file carries of how it was made (docs/formats.md)."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError

FORMAT_VERSION = 1
KEY = "arithmoscope"


@dataclass(frozen=True)
class Provenance:
    """`fingerprint` digests the code, the settings and the inputs' own fingerprints."""

    fingerprint: str = ""
    code: str = ""
    seed: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)

    def encode(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)})


def unreadable(path: Path, why: str) -> UserError:
    return UserError(
        f"{path} {why}. Restore it from a copy, or delete it and run again with its path as the target."
    )


def decode(text: str | None, path: Path) -> Provenance:
    """Read the record that was found in `path`; `text` is None if there was none."""
    try:
        record = json.loads(text or "")
        version = record.pop("format_version")
        if version <= FORMAT_VERSION:
            return Provenance(**record)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise unreadable(path, "was not written by arithmoscope") from None
    raise UserError(
        f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
        "Upgrade arithmoscope."
    )
