"""Running a user's own training loop, and keeping what its recorder saw."""

import copy
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from arithmoscope.adapters.saved.own_arrays import as_arrays
from arithmoscope.adapters.weights import named_weights
from arithmoscope.errors import NotFinite, UserError
from arithmoscope.inspection.tracking.recorder import Recorder
from arithmoscope.instruments.curves import curve_point
from arithmoscope.monitor import Diverged
from arithmoscope.recordings.recording import Recording
from arithmoscope.source.user_code import UserCode, check_call
from arithmoscope.store.weights import Trained
from arithmoscope.tasks.task import Task


class LoopRecorder(Recorder):
    """The recorder that a loop is given. It keeps the curves, and the last weights and recording.

    With `every_step`, it also writes each recording to its folder, for `track`.
    """

    def __init__(self, task: Task, every_step: bool) -> None:
        super().__init__(task=task)
        self.points: dict[int, dict[str, float]] = {}
        self.last: Recording | None = None
        self.weights: dict[str, np.ndarray] = {}
        self._every_step = every_step

    @property
    def history(self) -> dict[str, np.ndarray]:
        points = [*self.points.values()]
        curves = {name: np.array([point[name] for point in points], np.float32) for name in points[0]}
        return {"step": np.array([*self.points]), **curves}

    def _pass_over(self, step: int, error: UserError) -> None:
        if isinstance(error, NotFinite):
            raise Diverged(f"The model's values were no longer finite by step {step}.")
        super()._pass_over(step, error)

    def _forget(self, step: int) -> None:
        del self.points[step]
        super()._forget(step)

    def _keep(self, step: int, recording: Recording, model: Any) -> None:
        if recording.logits is None:
            raise UserError("The recorder was given no logits, which the curves need.")
        if step < max(self.points, default=0):
            raise UserError(
                f"Step {step} comes after step {max(self.points, default=0)}. Steps must count upward."
            )
        self.points[step] = curve_point(recording)
        self.last = copy.deepcopy(recording)  # whose arrays may be the loop's own
        self.weights = named_weights(model) if callable(model) else {}
        if self._every_step:
            super()._keep(step, recording, model)


def run_loop(
    loop: Callable[..., Any], settings: Mapping[str, Any], seed: int, task: Task, every_step: bool = False
) -> tuple[Any, LoopRecorder]:
    """Call `loop(settings, seed, recorder)`, and give what it returns and its recorder."""
    check_call(loop, "settings", "seed", "recorder")
    recorder = LoopRecorder(task, every_step)
    try:
        returned = loop(copy.deepcopy(dict(settings)), seed, recorder)
    except Diverged as error:  # which is the run's result, and no fault of a line of the user's
        raise Diverged(*error.args) from None
    if not recorder.points:
        raise UserError("The loop never called recorder(step, model), so there is nothing to measure.")
    return returned, recorder


def train_by_loop(settings: Mapping[str, Any], file: Path, table: Task | None) -> Trained:
    """Train the network that a job's settings describe, into what its checkpoint holds."""
    given = settings["given"]
    task = table or Task.parse(given["task"])
    _, recorder = run_loop(UserCode(file, settings["loop"]).load(), given, settings["seed"], task)
    assert recorder.last
    for warning in recorder.warnings:
        logging.getLogger("arithmoscope").warning("Warning: %s", warning)
    trees = {
        "model": recorder.weights,
        "history": recorder.history,
        "recording": as_arrays(recorder.last),
        "task": {"table": task.table, "undefined": task.undefined},
    }
    about = {
        **dict.fromkeys(["device", "matmul_precision"], "as your loop chose"),
        **{"task": task.name, "elements": task.elements},
        **{"origins": recorder.last.origins, "notes": recorder.notes, "warnings": recorder.warnings},
    }
    return Trained(trees, about)
