"""JSON records: what a figure, a table or the scoreboard says of itself, with its provenance."""

import hashlib
import json
from pathlib import Path
from typing import Any

from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.provenance import KEY, Provenance, damaged, decode, unreadable
from arithmoscope.store.seals import read_sealed

STAMPED = (".safetensors", ".nc", ".json")  # the kinds of file that hold a provenance


def write_record(path: Path, provenance: Provenance, **content: Any) -> None:
    record = json.loads(json.dumps({**content, KEY: json.loads(provenance.encode())}, allow_nan=False))
    text = json.dumps({**record, "digest": _digest(record)}, indent=1, ensure_ascii=False)
    write_atomically(path, text + "\n")


def read_record(path: Path) -> tuple[dict[str, Any], Provenance]:
    try:
        content = json.loads(path.read_bytes())
        stored = content.pop("digest", None)  # format version 1 has none
        if stored not in (None, _digest(content)):
            raise ValueError
        stamp = json.dumps(content.pop(KEY))
    except ValueError:
        raise damaged(path, "is damaged or cut short") from None
    except (OSError, KeyError, TypeError, AttributeError):
        raise unreadable(path, "is missing, or was not written by arithmoscope") from None
    return content, decode(stamp, path)


def read_provenance(path: Path) -> Provenance:
    """Read the provenance of a checkpoint, a dataset or a record. Only a checkpoint's needs NumPy."""
    if path.suffix == ".safetensors":
        from arithmoscope.store.checkpoints import read_header

        return read_header(path)[1]
    return (read_sealed if path.suffix == ".nc" else read_record)(path)[1]


def _digest(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record).encode()).hexdigest()[:20]
