"""JSON records: what a figure, a table or the scoreboard says of itself, with its provenance."""

import json
from pathlib import Path
from typing import Any

from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.provenance import KEY, Provenance, decode, unreadable

STAMPED = (".safetensors", ".nc", ".json")  # the kinds of file that hold a provenance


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


def read_provenance(path: Path) -> Provenance:
    """That of a checkpoint, a dataset or a record. Each reader is loaded on demand, as planning needs few."""
    if path.suffix == ".safetensors":
        from arithmoscope.store.checkpoints import read_header

        return read_header(path)[1]
    if path.suffix == ".nc":
        import netCDF4

        try:
            with netCDF4.Dataset(path) as file:
                return decode(getattr(file, KEY, None), path)
        except OSError:
            raise unreadable(path, "is cut short, or is not a NetCDF file") from None
    return read_record(path)[1]
