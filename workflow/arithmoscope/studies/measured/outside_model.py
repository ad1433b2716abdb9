"""A model that was trained elsewhere: checking it once, and what an analysis may ask for of it."""

import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from arithmoscope.adapters.options import reading_options
from arithmoscope.adapters.saved.model_files import read_model_file
from arithmoscope.adapters.sources import Source, read_source, recording_of
from arithmoscope.errors import UserError
from arithmoscope.option_names import called_from
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import Checkpoint, read_header, write_checkpoint
from arithmoscope.store.provenance import Provenance
from arithmoscope.tasks.task import ADDITION, Task

NOTE = "note of how an outside model is read"


def check_and_write_note(file: Path, note: Path, provenance: Provenance) -> None:
    """Read the model once and note how, so that a bad file fails one job and not every analysis."""
    with called_from("config"):
        recording = recording_of(read_source(file, **provenance.settings["reading"]), gradients=False)
    if not (recording.task.harmonics and recording.task.harmonics.cyclic):
        raise UserError(
            f"The task of {recording.name} is {recording.task.name}, and the modular study's figures need a "
            "cyclic one, such as a sum or a product. `arithmoscope inspect` measures any."
        )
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
        options = {name: value for name, value in self._reading.items() if name != "task"}
        content = read_model_file(self._file, reading_options(options))
        return content if callable(content) else self.recording

    @property
    def runnable(self) -> Model | None:
        return self._source if isinstance(self._source, Model) else None

    @property
    def task(self) -> Task:
        return self._source.task

    @cached_property
    def recording(self) -> Recording:
        return recording_of(self._source, gradients=False)

    @cached_property
    def recording_with_gradients(self) -> Recording:
        return recording_of(self._source, gradients=True)

    @cached_property
    def _source(self) -> Source:
        # Zhong et al.'s checkpoints all add, even those that do it badly.
        return read_source(self._file, **self._reading or {"task": ADDITION})
