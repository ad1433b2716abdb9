"""Check an outside model once, before any analysis, and record how it is to be read."""

import logging

from arithmoscope.errors import UserError
from arithmoscope.modular.settings.user_models import ReadingOptions
from arithmoscope.recordings.recording import Recording
from arithmoscope.recordings.sources import opened
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import Checkpoint, write_checkpoint
from arithmoscope.store.sections import restore_settings

KIND = "note of how an outside model is read"


def run(task: Task) -> None:
    found = opened(task.input("file"), restore_settings(ReadingOptions, task.settings["reading"]))
    if isinstance(found.model, Recording) and not found.model.pre:
        raise UserError(f"{found.name} holds only logits, and the figures need pre-activations.")
    for warning in found.warnings:
        logging.getLogger("arithmoscope").warning("%s", warning)
    about = {"kind": KIND, "layers": found.origins, "warnings": found.warnings}
    write_checkpoint(task.outputs[0], Checkpoint({}, about, task.provenance))
