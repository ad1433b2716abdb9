"""Whether a stored result is what its job would make now.

The files themselves are the only witness. Neither modification times nor Snakemake's own records are, so
results can be copied between machines.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.source import code_digest, digest, file_digest
from arithmoscope.store.provenance import KEY, Provenance, decode, unreadable
from arithmoscope.store.records import read_record

KEPT = "kept_code.json"


class Ledger:
    """What the files under `root` should hold, and why those that do not are stale."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._fingerprints: dict[Job, str] = {}
        self.kept = _read_kept(root / KEPT)

    def code(self, job: Job) -> str:
        """The digest of the job's code, or of the earlier code that the user has declared it equal to."""
        current = current_code(job)
        return self.kept.get(current, current)

    def is_kept(self, job: Job) -> bool:
        return bool(self.kept) and self.code(job) != current_code(job)

    def fingerprint(self, job: Job) -> str:
        if job not in self._fingerprints:
            self._fingerprints[job] = digest(
                self.code(job),
                job.settings_text,
                *(self.fingerprint(need) for need in job.needs),
                *(file_digest(path) for paths in job.files.values() for path in paths),
            )
        return self._fingerprints[job]

    def stored(self, job: Job) -> Provenance | None:
        path = self.root / job.record
        return _read_provenance(path) if path.exists() else None

    def holds(self, jobs: Iterable[Job]) -> bool:
        """Whether all these jobs' results are there, and current."""
        return all(self.stored(job) and not self.why_stale(job) for job in jobs)

    def why_stale(self, job: Job) -> str | None:
        """None if the result is current, or is not there at all."""
        stored = self.stored(job)
        if stored is None or stored.fingerprint == self.fingerprint(job):
            return None
        if changed := [*_differences(stored.settings, json.loads(job.settings_text))]:
            return f"settings changed: {', '.join(changed)}"
        return "code changed" if stored.code != self.code(job) else "inputs changed"


def current_code(job: Job) -> str:
    return code_digest(job.step, *job.modules.values())


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _differences(old.get(key), new.get(key), key)
    elif old != new:
        yield name


def _read_kept(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Delete it, and run `arithmoscope keep` again.") from None


def _read_provenance(path: Path) -> Provenance:
    # The readers are imported on demand: a fresh run, and a job on a cluster, need neither.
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
