"""The write-once store of trained networks, and of the images that painters were trained on.

Snakemake deletes a job's outputs as the job starts, so no rule has a file of the store as an output. Each
training adds a new file to the folder of its fingerprint, and only `arithmoscope clean --yes` removes one.
"""

import logging
import os
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from arithmoscope.errors import UserError
from arithmoscope.store.atomic import link_atomically
from arithmoscope.store.checkpoints import checkpoint_digest, read_header
from arithmoscope.store.digests import digest
from arithmoscope.store.provenance import Provenance

FOLDER = "store"
TAKEN_IN = "found"  # stands for the run, in the name of a file that was made outside this store


class StoredNetwork(NamedTuple):
    """A file of the store. It is named for when it was added, by which run, and under which label."""

    path: Path
    kind: str
    provenance: Provenance

    @property
    def run(self) -> str:
        return self.path.name.split("_")[1]

    def was_made_from(self, contents: Collection[str]) -> bool:
        """Tell whether its training read files with these digests. Format version 1 does not say."""
        return not self.provenance.inputs or {*contents} <= {*self.provenance.inputs.values()}


class NetworkStore:
    """The store of one results folder."""

    def __init__(self, results: Path) -> None:
        self.folder = results / FOLDER

    def __iter__(self) -> Iterator[StoredNetwork]:
        return _read(self.folder.glob("*/*.safetensors"))

    def versions(self, fingerprint: str) -> list[StoredNetwork]:
        """List the networks that have this fingerprint, newest first. A forced run adds a second."""
        return [*_read(self._folder_of(fingerprint).glob("*.safetensors"))]

    def new_path(self, fingerprint: str, run: str, label: str) -> Path:
        """Name a file that the store does not have yet."""
        now = datetime.now(UTC).strftime("%Y%m%dT%H%M%S.%f")
        return self._folder_of(fingerprint) / f"{now}_{run}_{label.replace('/', '.')}.safetensors"

    def holding(self, checkpoint: Path) -> list[StoredNetwork]:
        """List the stored networks of which this checkpoint is a copy."""
        content = checkpoint_digest(checkpoint)
        versions = self.versions(read_header(checkpoint)[1].fingerprint)
        return [version for version in versions if checkpoint_digest(version.path) == content]

    def take_in(self, checkpoint: Path, label: str) -> None:
        """Add a checkpoint that came from elsewhere, such as an earlier release or another machine."""
        is_safe = not os.access(checkpoint.parent, os.W_OK)  # nothing can delete it from there
        if not is_safe and not self.holding(checkpoint):
            fingerprint = read_header(checkpoint)[1].fingerprint
            link_atomically(checkpoint, self.new_path(fingerprint, TAKEN_IN, label))

    def _folder_of(self, fingerprint: str) -> Path:
        # A fingerprint is read from a file, so it may be any text.
        return self.folder / (fingerprint if fingerprint.isalnum() else digest(fingerprint))


def _read(paths: Iterator[Path]) -> Iterator[StoredNetwork]:
    """Read the files' headers, newest first. A file that cannot be read is named, and left alone."""
    for path in sorted(paths, key=lambda path: path.name, reverse=True):
        try:
            about, provenance = read_header(path)
        except UserError:
            logging.getLogger("arithmoscope").warning("Warning: %s cannot be read, and is not used.", path)
        else:
            yield StoredNetwork(path, about.get("kind", ""), provenance)
