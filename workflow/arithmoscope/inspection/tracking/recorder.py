"""Recording a model from inside its training loop."""

import os
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from arithmoscope.adapters.saved.arrays import COSINES
from arithmoscope.adapters.sources import record
from arithmoscope.errors import UserError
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
        options: Any more of `record`'s, such as `tokens`.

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
        self._tokens: list[str | None] = []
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

    def __call__(self, step: int, model: Any = None) -> None:
        if step % self._every:
            return
        if model is None and self._model is None:
            raise UserError("The recorder has no model. Give one to Recorder(model, …), or to each call.")
        try:
            recording = record(self._model if model is None else model, task=self.task, **self._options)
        except UserError as error:
            if not self._tokens:
                raise
            self._skipped.append(f"Passed over step {step}: {error}")  # training is not to be lost over it
            warnings.warn(self._skipped[-1], stacklevel=2)
            return
        self.save(int(step), recording)

    @property
    def warnings(self) -> list[str]:
        """Warnings of the steps that could not be recorded, and of how the model was read."""
        messages = [*self._skipped]
        if len({*self._tokens}) > 1:
            messages.append(
                f"The model's answers settled on the tokens [{self._tokens[-1]}] only late, and earlier "
                "steps were recorded with others. Record again, and give the recorder `tokens`."
            )
        return [*messages, *self._last_warnings]

    def save(self, step: int, recording: Recording) -> None:
        """Write a recording in the form that `inspect` reads, with the task's answers if it was given."""
        n = recording.modulus
        self.notes = recording.notes
        self._last_warnings = recording.warnings
        self._tokens.append(recording.settled.get("tokens"))
        arrays: dict[str, np.ndarray] = {
            f"pre_{depth}": layer.reshape(n * n, 1, -1) for depth, layer in enumerate(recording.pre, start=1)
        }
        arrays["tokens"] = np.indices((n, n)).reshape(2, -1).T
        if recording.logits is not None:
            arrays["logits"] = recording.logits.reshape(n * n, n)
        if recording.gradient_cosines is not None:
            arrays[COSINES] = recording.gradient_cosines
        if recording.task_source == "given":
            self.task = recording.task
            arrays["answers"] = recording.task.table.ravel()
        if recording.split is not None:
            arrays["train_mask"] = np.isin(range(n * n), recording.split.train)
        with atomic_path(self.folder / f"step_{step}.npz") as scratch, scratch.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]
