"""Named arrays in a safetensors file, with their provenance and a description."""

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
from arithmoscope.store.provenance import KEY, Provenance, decode, unreadable


@dataclass(frozen=True)
class Checkpoint:
    """`about` says what the arrays are: their `kind`, and for a network the settings that rebuild it."""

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
    header = json.dumps({"provenance": json.loads(checkpoint.provenance.encode()), "about": checkpoint.about})
    write_atomically(path, safetensors.numpy.save(arrays, metadata={KEY: header}))


def read_checkpoint(path: Path, kind: str) -> Checkpoint:
    with _open_safetensors(path) as file:
        about, provenance = _header(file, path)
        if about.get("kind") != kind:
            raise unreadable(path, f"holds a {about.get('kind')}, where a {kind} was expected")
        return Checkpoint({name: file.get_tensor(name) for name in file.keys()}, about, provenance)  # noqa: SIM118


def read_header(path: Path) -> tuple[dict[str, Any], Provenance]:
    """A checkpoint's description and provenance, without reading its arrays."""
    with _open_safetensors(path) as file:
        return _header(file, path)


@contextmanager
def _open_safetensors(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            yield file
    except (safetensors.SafetensorError, OSError):
        raise unreadable(path, "is cut short, or is not a safetensors file") from None


def _header(file: Any, path: Path) -> tuple[dict[str, Any], Provenance]:
    try:
        header = json.loads(file.metadata()[KEY])
        about, record = dict(header["about"]), json.dumps(header["provenance"])
    except (TypeError, KeyError, ValueError):
        raise unreadable(path, "was not written by arithmoscope") from None
    return about, decode(record, path)
