"""Training one network from Python, by any recipe and on any task."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.adapters.live.jax_models import record_checkpoints
from arithmoscope.instruments.curves import learning_curves
from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.training.loop import History, run_block
from arithmoscope.monitor import Monitor
from arithmoscope.progress_bar import progress_bar
from arithmoscope.recordings.recording import Recording
from arithmoscope.studies.sweeps.modular_settings import plan_network, refuse_idle_settings
from arithmoscope.tasks.splits import steps_per_epoch
from arithmoscope.tasks.task import Task, TaskLike


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """What `train` returns.

    Attributes:
        network: The network at the end.
        task: Its task, with the split that it was trained on.
        curves: Loss and accuracy on both sides of the split, along `step`.
    """

    network: Network = field(repr=False)
    task: Task
    curves: xr.Dataset
    _history: History = field(repr=False)

    def checkpoints(self) -> Iterator[Recording]:
        """A recording of the network at each step where its weights were kept, one at a time."""
        return record_checkpoints(self.network, self.task, self._history, self.curves.step.values)


def train(
    task: TaskLike | None = None, recipe: str = "manifolds", seed: int = 0, **settings: Any
) -> TrainingRun:
    """Train one network, with a progress bar. A sweep does the same for many, and can resume.

    Args:
        task: A `Task`, a formula, a group or a table. By default it is the recipe's own.
        recipe: `manifolds`, `zhong`, `nanda` or `chughtai`.
        seed: It draws the initial weights, the split and the order of the batches.
        settings: Changes to the recipe, such as `steps`, `hidden_width` or `weight_decay` (docs/tasks.md).

    Example:
        >>> run = train("a*b mod 7", "nanda", steps=20, embedding_width=8, hidden_width=16)
        >>> run.curves.step.values.tolist()
        [0, 10, 20]
    """
    plan = plan_network(recipe, settings if task is None else {"task": task, **settings})
    refuse_idle_settings(settings, [plan._asdict()])
    training, model = plan.training, initial_network(plan.model, seed)
    with progress_bar(training.max_epochs) as show:
        (run,) = run_block([model], training, [seed], _Shown(show), plan.task)
    steps = run.history["epoch"] * steps_per_epoch(
        plan.task.order, training.train_fraction, training.batch_size
    )
    curves = learning_curves(run.history, np.asarray(steps))
    return TrainingRun(run.network, plan.task.with_split(training.train_fraction, seed), curves, run.history)


class _Shown(Monitor):
    def __init__(self, show: Callable[[int, str], None]) -> None:
        self._show = show

    def update(
        self, state: object, done: int, total: int, *, unit: str, loss: float, **metrics: float
    ) -> None:
        super().update(state, done, total, unit=unit, loss=loss)
        self._show(done, f"{unit} {done:,}, test accuracy {metrics['test_accuracy']:.0%}")
