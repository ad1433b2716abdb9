"""What an analysis may ask for of a painter that the pipeline trained."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from arithmoscope.painting.data.datafile import load_data
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.models.checkpoint import KIND, initial_painter, load_painter
from arithmoscope.painting.models.painter import Painter
from arithmoscope.store.checkpoints import read_checkpoint


class TrainedPainter:
    """A painter in its checkpoints: one if it is joint, or else those of the three phases in order."""

    def __init__(self, paths: Sequence[Path], images: Path) -> None:
        names = ["joint"] if len(paths) == 1 else ["phase_1", "phase_2", "phase_3"]
        self._images, self._paths, self._last = images, dict(zip(names, paths, strict=True)), names[-1]
        checkpoints = {stage: read_checkpoint(path, KIND) for stage, path in self._paths.items()}
        self.failure = checkpoints[self._last].about.get("failure")
        self.seed = checkpoints[self._last].provenance.seed or 0
        schedules = (stage.provenance.settings.get("schedule", {}) for stage in checkpoints.values())
        self.validation_triples = min(schedule.get("validation_triples", 1) for schedule in schedules)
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
        return load_data(self._images)
