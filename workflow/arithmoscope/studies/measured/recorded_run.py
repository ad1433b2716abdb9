"""What an analysis may ask for of a network that a user's own loop trained."""

from functools import cached_property
from pathlib import Path

from arithmoscope.adapters.saved.recorded_run import last_recording
from arithmoscope.modular.models.file_kinds import RECORDED_RUN
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import read_checkpoint


class RecordedRun:
    """The curves and the last recording of a loop. It has gradients only if the loop asked for them."""

    runnable = None

    def __init__(self, path: Path) -> None:
        self._checkpoint = read_checkpoint(path, RECORDED_RUN)
        self.failure = self._checkpoint.about.get("failure")
        self.history = self._checkpoint.under("history")
        self.steps = self.history.get("step")

    @cached_property
    def recording(self) -> Recording:
        return last_recording(self._checkpoint)

    @property
    def recording_with_gradients(self) -> Recording:
        return self.recording
