"""One painter's checkpoint as ONNX files, with a record of how closely they follow it."""

import logging
from pathlib import Path

from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.export.check import export
from arithmoscope.painting.models.checkpoint import load_painter
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.checkpoints import read_header
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.records import write_record


def write_export(record: Path, painter: Path, images: Path, provenance: Provenance) -> None:
    """The graphs go beside the record, as encode.onnx and decode.onnx."""
    if failure := read_header(painter)[0].get("failure"):
        logging.getLogger("arithmoscope").error("Training failed, so the graphs are empty. %s", failure)
        graphs, outcome = (b"", b""), {"failure": failure}
    else:
        exported = export(load_painter(painter), load_data(images))
        graphs, outcome = (exported.encode, exported.decode), {"differences": exported.differences}
    for name, graph in zip(("encode.onnx", "decode.onnx"), graphs, strict=True):
        write_atomically(record.with_name(name), graph)
    write_record(record, provenance, network=provenance.settings["network"], **outcome)
