"""The painter's images in one file."""

from pathlib import Path

from arithmoscope.painting.data.images import PaintingData
from arithmoscope.store.checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from arithmoscope.store.provenance import Provenance

KIND = "set of images"


def save_data(path: Path, data: PaintingData, provenance: Provenance) -> None:
    write_checkpoint(path, Checkpoint(vars(data), {"kind": KIND}, provenance))


def load_data(path: Path) -> PaintingData:
    return PaintingData(**read_checkpoint(path, KIND).arrays)
