"""What an analysis may ask for of a painter that the pipeline trained."""

from functools import cached_property

from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.models.checkpoint import KIND, initial_painter, load_painter
from arithmoscope.painting.models.painter import Painter
from arithmoscope.steps.task import Task
from arithmoscope.store.checkpoints import read_checkpoint

STAGES = ("joint", "phase_1", "phase_2", "phase_3")


class Subject:
    def __init__(self, task: Task) -> None:
        self._data = task.input("images")
        self._paths = {stage: task.input(stage) for stage in STAGES if stage in task.inputs}
        checkpoints = {stage: read_checkpoint(path, KIND) for stage, path in self._paths.items()}
        self._last = [*checkpoints][-1]
        self.failure = checkpoints[self._last].about.get("failure")
        self.seed = checkpoints[self._last].provenance.seed or 0
        self.history = {stage: checkpoint.under("history") for stage, checkpoint in checkpoints.items()}

    @cached_property
    def model(self) -> Painter:
        return load_painter(self._paths[self._last])

    @cached_property
    def stages(self) -> dict[str, Painter]:
        return {stage: load_painter(path) for stage, path in self._paths.items()}

    @cached_property
    def untrained(self) -> Painter:
        return initial_painter(self.model.settings, self.seed)

    @cached_property
    def data(self) -> PaintingData:
        return load_data(self._data)
