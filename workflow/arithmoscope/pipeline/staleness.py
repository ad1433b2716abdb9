"""How a result differs from what its job would make now, going by the provenance inside the file."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from arithmoscope.pipeline.contents import content_digest
from arithmoscope.pipeline.fingerprints import Fingerprints
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.notes import read_note
from arithmoscope.pipeline.user_files import edited_user_files
from arithmoscope.source.digests import code_digest
from arithmoscope.store.checkpoints import check_checkpoint
from arithmoscope.store.memo import once_per_change
from arithmoscope.store.networks import NetworkStore, StoredNetwork
from arithmoscope.store.provenance import Damaged, Provenance
from arithmoscope.store.records import read_provenance

CODE_CHANGED = "code changed"
CONTENT_CHANGED = "an input's content changed"


class Change(NamedTuple):
    """One reason why a result is stale.

    Attributes:
        why: The reason in words.
        state: What things have changed to, by which `--touch` accepts it. Damage has none.
        in_params: Whether the job's params show it, so that Snakemake sees it wherever it has a record.
    """

    why: str
    state: str = ""
    in_params: bool = False


class Staleness:
    """Compares the files of one results folder with their jobs. It looks at one job at a time."""

    def __init__(self, root: Path, fingerprints: Fingerprints) -> None:
        self._root = root
        self._fingerprints = fingerprints
        self.store = NetworkStore(root)
        self.changes = cache(self._changes)
        self.provenance = cache(self._provenance)
        self._content = cache(self._content_if_present)

    def exists(self, job: Job) -> bool:
        return os.path.exists(f"{self._root}/{job.outputs[0]}")

    def is_current(self, job: Job) -> bool:
        is_whole = all((self._root / name).exists() for name in job.outputs)
        return is_whole and not self.changes(job)

    def note(self, job: Job) -> list[str] | None:
        """Return the changes that `--touch` has accepted, or None if Snakemake has no record of it."""
        return read_note(self._root / job.outputs[0], self.provenance(job).fingerprint)

    def in_store(self, job: Job) -> StoredNetwork | None:
        """Find the newest stored network that a job could take, whatever its inputs turn out to hold."""
        versions = self.store.versions(self._fingerprints.of(job))
        return next((version for version in versions if not edited_user_files(version.provenance)), None)

    def needs_training(self, job: Job) -> bool:
        return bool(job.training) and not job.is_copy and not self.in_store(job)

    def _changes(self, job: Job) -> list[Change]:
        """List what makes a result stale. A result that is not there has no changes."""
        if not self.exists(job):
            return []
        try:
            stored = self.provenance(job)
        except Damaged:
            if job.training or self._takes_training(job):
                raise  # training need not give the same network again, so that is the user's choice
            return [Change(f"damaged: {job.outputs[0]}")]
        changes = [*self._spoiled_outputs(job, stored), *self._changed_contents(job, stored)]
        changes += [Change(f"edited: {name}", state) for name, state in edited_user_files(stored).items()]
        if stored.fingerprint != (wanted := self._fingerprints.of(job)):
            changes.insert(0, Change(_explain(job, stored), wanted, in_params=True))
        accepted = (self.note(job) or []) if changes else []
        return [change for change in changes if change.state not in accepted]

    def _provenance(self, job: Job) -> Provenance:
        """Read the provenance of a result that is whole. A checkpoint is checked once for each change."""
        path = self._root / job.outputs[0]
        if path.suffix == ".safetensors":
            once_per_change(check_checkpoint, path)
        return read_provenance(path)

    def _spoiled_outputs(self, job: Job, stored: Provenance) -> Iterator[Change]:
        for name, written in stored.outputs.items():
            content = self._content(name)
            if content is None and name not in job.outputs:  # Snakemake knows only of the job's outputs
                yield Change(f"missing: {name}")
            elif content not in (None, written):
                yield Change(f"damaged: {name}")

    def _changed_contents(self, job: Job, stored: Provenance) -> Iterator[Change]:
        """Yield a change for each input that is not as it was read. One that is absent is not compared."""
        expected: dict[str, Any]
        if job.is_copy:
            expected = {job.needs[0].name: {self._content(job.outputs[0])}}
        elif job.training:  # a stored network may have been trained under other names
            expected = {file.name: {*stored.inputs.values()} for file in job.needs if stored.inputs}
        else:
            expected = {name: {content} for name, content in stored.inputs.items()}
        for name, contents in expected.items():
            if (content := self._content(name)) and content not in contents:
                yield Change(CONTENT_CHANGED, content)

    def _content_if_present(self, name: str) -> str | None:
        path = self._root / name
        try:
            return content_digest(path) if path.exists() else None
        except Damaged:
            return "damaged"

    def _takes_training(self, job: Job) -> bool:
        """Tell whether running a job again would need a network that is neither in place nor stored."""
        missing = [file.job for file in job.needs if not (self._root / file.name).exists()]
        return any(self.needs_training(other) or self._takes_training(other) for other in missing)


def _explain(job: Job, stored: Provenance) -> str:
    """Say which part of a fingerprint differs."""
    if changed := [*_changed_keys(stored.settings, job.settings)]:
        return f"settings changed: {', '.join(changed)}"
    return CODE_CHANGED if stored.code != code_digest(job.code) else "inputs changed"


def _changed_keys(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _changed_keys(old.get(key), new.get(key), key)
    elif old != new:
        yield name
