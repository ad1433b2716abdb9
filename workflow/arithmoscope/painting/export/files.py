"""One painter's checkpoint as ONNX files."""

import logging
from pathlib import Path
from typing import Any

from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.export.check import export
from arithmoscope.painting.models.checkpoint import load_painter
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.checkpoints import read_header


def write_export(folder: Path, painter: Path, images: Path) -> dict[str, Any]:
    """Write encode.onnx and decode.onnx, and return how closely they follow the painter."""
    if failure := read_header(painter)[0].get("failure"):
        logging.getLogger("arithmoscope").error("Training failed, so the graphs are empty. %s", failure)
        graphs = (b"", b"")
        outcome = {"failure": failure}
    else:
        exported = export(load_painter(painter), load_data(images))
        graphs = (exported.encode, exported.decode)
        outcome = {"differences": exported.differences}
    for name, graph in zip(("encode.onnx", "decode.onnx"), graphs, strict=True):
        write_atomically(folder / name, graph)
    return outcome
