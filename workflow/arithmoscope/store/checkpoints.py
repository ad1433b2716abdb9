"""Named arrays in a safetensors file, with their provenance and a description."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from arithmoscope.errors import UserError
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.migrations import upgrade_settings
from arithmoscope.store.provenance import KEY, Provenance, damaged, decode, unreadable


@dataclass(frozen=True)
class Checkpoint:
    """A file's arrays. `about` gives their `kind`, and for a network the settings that rebuild it."""

    arrays: Mapping[str, np.ndarray]
    about: dict[str, Any]
    provenance: Provenance

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """The arrays named `prefix/…`, by the rest of their names."""
        start = f"{prefix}/"
        return {name.removeprefix(start): x for name, x in self.arrays.items() if name.startswith(start)}


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    arrays = {name: np.asarray(array, order="C") for name, array in checkpoint.arrays.items()}
    # One entry, because safetensors writes several in an order that changes from run to run.
    header = json.dumps(
        {
            "provenance": json.loads(checkpoint.provenance.encode()),
            "about": checkpoint.about,
            "digest": _digest(arrays, checkpoint.about),
        }
    )
    write_atomically(path, safetensors.numpy.save(arrays, metadata={KEY: header}))


def read_checkpoint(path: Path, kind: str) -> Checkpoint:
    """The checkpoint, if it is of this kind and its arrays are still those that were written."""
    with _open_safetensors(path) as file:
        about, provenance, digest = _header(file, path)
        if about.get("kind") != kind:
            raise unreadable(path, f"holds a {about.get('kind')}, where a {kind} was expected")
        arrays = _arrays(file)
    if digest and digest != _digest(arrays, about):
        raise damaged(path, "is damaged: its arrays no longer match the digest that it was written with")
    return Checkpoint(arrays, upgrade_settings(about), provenance)


def read_header(path: Path) -> tuple[dict[str, Any], Provenance]:
    """A checkpoint's description and provenance, without reading its arrays."""
    with _open_safetensors(path) as file:
        about, provenance, _ = _header(file, path)
    return upgrade_settings(about), provenance


def check_checkpoint(path: Path) -> str:
    """Raise an error unless the whole file is as it was written, and return its kind."""
    return read_checkpoint(path, read_header(path)[0].get("kind", "")).about["kind"]


def checkpoint_digest(path: Path) -> str:
    """A digest of the arrays and their description. Equal weights give the same, whatever made them."""
    with _open_safetensors(path) as file:
        about, _, digest = _header(file, path)
        return digest or _digest(_arrays(file), about)  # format version 1 stored none


def _digest(arrays: Mapping[str, np.ndarray], about: dict[str, Any]) -> str:
    running = hashlib.sha256(json.dumps(about, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        running.update(f"\0{name} {array.dtype} {array.shape}\0".encode())
        running.update(array.reshape(-1).view(np.uint8).data)
    return running.hexdigest()[:20]


def _arrays(file: Any) -> dict[str, np.ndarray]:
    return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is not a dict)


@contextmanager
def _open_safetensors(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            yield file
    except (safetensors.SafetensorError, OSError):
        raise damaged(path, "is cut short, or is not a safetensors file") from None


def _header(file: Any, path: Path) -> tuple[dict[str, Any], Provenance, str | None]:
    try:
        header = json.loads(file.metadata()[KEY])
        about, record = dict(header["about"]), json.dumps(header["provenance"])
    except (TypeError, KeyError, ValueError):
        raise unreadable(path, "was not written by arithmoscope") from None
    return about, decode(record, path), header.get("digest")
