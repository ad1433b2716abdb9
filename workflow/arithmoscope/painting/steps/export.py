"""Export one painter to ONNX."""

import logging

from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.export.check import export
from arithmoscope.painting.models.checkpoint import load_painter
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.checkpoints import read_header
from arithmoscope.store.records import write_record


def run(task: Task) -> None:
    record, encode, decode = task.outputs
    if failure := read_header(task.input("painter"))[0].get("failure"):
        logging.getLogger("arithmoscope").error("Training failed, so the graphs are empty. %s", failure)
        graphs, outcome = (b"", b""), {"failure": failure}
    else:
        exported = export(load_painter(task.input("painter")), load_data(task.input("images")))
        graphs, outcome = (exported.encode, exported.decode), {"differences": exported.differences}
    write_atomically(encode, graphs[0])
    write_atomically(decode, graphs[1])
    write_record(record, task.provenance, network=task.settings["network"], **outcome)
