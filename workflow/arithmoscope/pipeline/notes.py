"""Notes of which results Snakemake has a record of in this working folder.

Snakemake's records do not travel with a results folder. A result that has a note here is left to Snakemake's
own triggers. Any other came from elsewhere, and goes by the provenance inside it.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.digests import digest
from arithmoscope.store.memo import SCRATCH


def write_note(result: Path, fingerprint: str, accepted: Iterable[str] = ()) -> None:
    """Note that Snakemake has seen to the result with this fingerprint, and what `--touch` has accepted."""
    write_atomically(_path(result), json.dumps({fingerprint: [*accepted]}))


def read_note(result: Path, fingerprint: str) -> list[str] | None:
    """Return the changes that were accepted, or None if this result has no note."""
    try:
        return json.loads(_path(result).read_bytes()).get(fingerprint)
    except (OSError, ValueError):
        return None


def _path(result: Path) -> Path:
    return SCRATCH / "notes" / digest(str(result))
