"""JSON records: what a figure, a table or the scoreboard says of itself, with its provenance."""

import json
from pathlib import Path
from typing import Any

from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.provenance import KEY, Provenance, decode, unreadable


def write_record(path: Path, provenance: Provenance, **content: Any) -> None:
    record = {**content, KEY: json.loads(provenance.encode())}
    write_atomically(path, json.dumps(record, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_record(path: Path) -> tuple[dict[str, Any], Provenance]:
    try:
        content = json.loads(path.read_bytes())
        stamp = json.dumps(content.pop(KEY))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise unreadable(path, "is cut short, or was not written by arithmoscope") from None
    return content, decode(stamp, path)
