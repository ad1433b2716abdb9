"""The digest that ends a dataset's file, by which it is checked before the HDF5 library sees it.

HDF5 ignores what follows its own data. Given a damaged file, it may return wrong numbers or never return.
"""

import hashlib
import json
from pathlib import Path

from arithmoscope.store.provenance import FORMAT_VERSION, Provenance, damaged, decode, unreadable

SEALED_VERSIONS = range(2, FORMAT_VERSION + 1)
TAG = b"\narithmoscope sha256 "
STAMP = b'{"format_version": '  # how a provenance begins. NetCDF stores an attribute's text as it is.


def seal_of(content: bytes) -> bytes:
    return TAG + hashlib.sha256(content).hexdigest().encode() + b"\n"


def read_sealed(path: Path) -> tuple[bytes, Provenance]:
    """A dataset's NetCDF bytes and its provenance. Format version 1 has no seal, and is taken as it is."""
    try:
        whole = path.read_bytes()
    except OSError as error:
        raise unreadable(path, f"cannot be read: {error.strerror}") from None
    content, tag, digest = whole.rpartition(TAG)
    record = _stamp(whole)
    is_whole = tag + digest == seal_of(content)
    needs_no_seal = record and not tag and record["format_version"] not in SEALED_VERSIONS
    if is_whole or needs_no_seal:
        return content or whole, decode(json.dumps(record), path)
    if tag or STAMP in whole or not whole.strip(b"\0"):
        raise damaged(path, "is damaged or cut short: it no longer matches its digest")
    raise unreadable(path, "is cut short, or was not written by arithmoscope")


def _stamp(content: bytes) -> dict[str, object] | None:
    try:
        return json.JSONDecoder().raw_decode(content[content.index(STAMP) :].decode("latin-1"))[0]
    except ValueError:
        return None
