"""Recording a model from inside its training loop."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from arithmoscope.adapters.answers import task_agreement
from arithmoscope.adapters.guessing.inputs import SOLVED
from arithmoscope.adapters.saved.files import named_arrays
from arithmoscope.adapters.saved.own_arrays import as_arrays
from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.atomic import atomic_path
from arithmoscope.tasks.task import Task, TaskLike, given_task


class Recorder:
    """Call it with the step from your training loop, and then give it to `track`.

    Each call runs the model on every pair, and writes its pre-activations and logits to a file, so memory
    does not grow. The model's mode, its gradients and the random state are left as they were.

    Args:
        model: Anything that `record` takes. A model that training replaces, as in JAX, is given at each call
            instead.
        task: A `Task`, a formula with its modulus, a group or a table.
        train: The training pairs: a mask, row numbers a·n + b, or rows (a, b).
        every: Only steps that are a multiple of this are recorded.
        folder: Where the files go, for `arithmoscope track` to read later. By default they last as long as
            the recorder.
        options: Any more of `record`'s, such as `tokens`; and `labels`, the answer that training is shown for
            each of the n² pairs, if some are wrong. A call may give these and `train` too, for itself and
            all later ones.

    Example:
        >>> recorder = Recorder(task="a+b mod 5", every=10)
        >>> for step in range(25):
        ...     recorder(step, {"logits": np.eye(5)[recorder.task.table]})
        >>> sorted(path.name for path in recorder.folder.iterdir())
        ['step_0.npz', 'step_10.npz', 'step_20.npz']
    """

    def __init__(
        self,
        model: Any = None,
        task: TaskLike | None = None,
        *,
        train: Any = None,
        every: int = 1,
        folder: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(every, int) or every < 1:
            raise UserError(f"every must be a whole number from 1 up, and it is {every!r}.")
        self.task: Task | str | None = given_task(task)
        self._model = model
        self._every = every
        self._options = {"train": train, "gradients": False, **options}
        self.notes: tuple[str, ...] = ()  # how the model was last read
        self._readings: dict[int, dict[str, Any]] = {}
        self._skipped: list[str] = []
        self._last_warnings: tuple[str, ...] = ()
        if folder is None:
            self._temporary = TemporaryDirectory(prefix="arithmoscope-")
        self.folder = Path(self._temporary.name if folder is None else folder).expanduser()
        if any(self.folder.glob("step_*.npz")):
            raise UserError(
                f"{self.folder} has another run's recordings, which would be mixed with this one's. Name a "
                "new folder."
            )

    def __call__(self, step: int, model: Any = None, **options: Any) -> None:
        self._options |= options
        if step % self._every:
            return
        model = self._model if model is None else model
        if model is None:
            raise UserError("The recorder has no model. Give one to each call, as in recorder(step, model).")
        reading = {name: value for name, value in self._options.items() if name != "labels"}
        try:
            recording = record(model, task=self.task, **reading)
        except UserError as error:
            self._pass_over(int(step), error)
            return
        self.save(int(step), _with_labels(recording, self._options.get("labels")), model)

    @property
    def warnings(self) -> list[str]:
        """Warnings of the steps that could not be recorded, and of how the model was read."""
        return [*self._skipped, *self._last_warnings]

    def save(self, step: int, recording: Recording, model: Any = None) -> None:
        """Keep a recording as that of a step."""
        self.notes = recording.notes
        self._last_warnings = recording.warnings
        if recording.task_source == "given":
            self.task = recording.task
        reading = {name: value for name, value in recording.settled.items() if name != "config"}
        self._readings[step] = reading
        self._keep(step, recording, model)
        if recording.logits is not None and task_agreement(recording.logits, recording.task) >= SOLVED:
            self._drop_misread(reading)

    def _drop_misread(self, right: Mapping[str, Any]) -> None:
        """Forget the steps that were read otherwise than the model now shows that it must be."""
        misread = [step for step, reading in self._readings.items() if reading != right]
        for step in misread:
            del self._readings[step]
            self._forget(step)
        if misread:
            needed = ", ".join(option(name, value) for name, value in right.items())
            self._skipped.append(
                f"Passed over {len(misread)} steps from {misread[0]:,} to {misread[-1]:,}, at which the "
                f"model did not yet show how it is to be read. To have them, give the recorder {needed}."
            )

    def _forget(self, step: int) -> None:
        (self.folder / f"step_{step}.npz").unlink(missing_ok=True)

    def _keep(self, step: int, recording: Recording, model: Any) -> None:
        with atomic_path(self.folder / f"step_{step}.npz") as scratch, scratch.open("wb") as file:
            np.savez(file, **as_arrays(recording))  # type: ignore[arg-type]

    def _pass_over(self, step: int, error: UserError) -> None:
        """Go on without a step, unless it is the first. Training is not to be lost over it."""
        if not self._readings:
            raise error
        self._skipped.append(f"Passed over step {step}: {error}")
        warnings.warn(self._skipped[-1], stacklevel=3)


def _with_labels(recording: Recording, labels: Any) -> Recording:
    if labels is None:
        return recording
    n = recording.modulus
    arrays = [saved.values for saved in named_arrays(labels, "labels").values()]
    if len(arrays) != 1 or arrays[0].size != n * n or not np.isin(arrays[0], range(n)).all():
        raise UserError(
            f"labels must have a class from 0 to {n - 1} for each of the {n * n:,} pairs, in the order "
            "a·n + b, and not only for those that are trained on."
        )
    return replace(recording, task=replace(recording.task, noisy=arrays[0].reshape(n, n).astype(int)))
