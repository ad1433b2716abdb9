"""A model that was trained elsewhere: checking it once, and what an analysis may ask for of it."""

import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved.model_files import SavedWeights, read_model_file
from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import Checkpoint, read_header, write_checkpoint
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.sections import restore_settings
from arithmoscope.tasks.task import ADDITION, Task

NOTE = "note of how an outside model is read"


def check_and_write_note(file: Path, note: Path, provenance: Provenance) -> None:
    """Read the model once and note how, so that a bad file fails one job and not every analysis."""
    recording = record(file, task=ADDITION, **provenance.settings["reading"], gradients=False)
    if not recording.pre:
        raise UserError(f"{recording.name} holds only logits, and the figures need pre-activations.")
    for warning in recording.warnings:
        logging.getLogger("arithmoscope").warning("%s", warning)
    about = {
        "kind": NOTE,
        "layers": recording.origins,
        "notes": recording.notes,
        "warnings": recording.warnings,
    }
    write_checkpoint(note, Checkpoint({}, about, provenance))


class OutsideModel:
    """A model in a user's file. `note` says how it is read; Zhong et al.'s checkpoints need none."""

    failure = history = steps = untrained = untrained_recording = None
    seed, recordings_by_check = 0, ()

    def __init__(self, file: Path, note: Sequence[Path]) -> None:
        self._file, self._reading = file, read_header(note[0])[1].settings["reading"] if note else {}

    @cached_property
    def model(self) -> Any:
        """The `Network` if the file is our checkpoint or Zhong et al.'s, and otherwise its recording."""
        content = read_model_file(self._file, restore_settings(ReadingOptions, self._reading))
        return self.recording if isinstance(content, dict | SavedWeights) else content

    @property
    def task(self) -> Task:
        return self.recording.task

    @cached_property
    def recording(self) -> Recording:
        return record(self._file, task=ADDITION, **self._reading, gradients=False)

    @cached_property
    def recording_with_gradients(self) -> Recording:
        return record(self._file, task=ADDITION, **self._reading)
