"""Training one network from Python, by any recipe and on any task."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import xarray as xr

from arithmoscope.adapters.live.networks import record_checkpoints
from arithmoscope.errors import UserError
from arithmoscope.inspection.tracking.checkpoints import find_checkpoints
from arithmoscope.instruments.curves import learning_curves
from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.own import initial_own
from arithmoscope.modular.training.loop import run_block
from arithmoscope.modular.training.optimisers import users_optimiser
from arithmoscope.monitor import Monitor
from arithmoscope.progress_bar import progress_bar
from arithmoscope.recordings.recording import Recording
from arithmoscope.source.user_code import UserCode
from arithmoscope.studies.sweeps.loop_cells import plan_loop
from arithmoscope.studies.sweeps.modular_settings import plan_network, refuse_idle_settings
from arithmoscope.studies.sweeps.own_loop import run_loop
from arithmoscope.tasks.splits import steps_per_epoch
from arithmoscope.tasks.task import Task, TaskLike


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """What `train` returns.

    Attributes:
        network: The network at the end, or whatever your own loop returned.
        task: Its task, with the split and the labels that it was trained on.
        curves: The losses, the accuracies and the measures of the weights, along `step`.
        checkpoints: A function that yields a recording at each step where the weights were kept, in turn.
    """

    network: Any = field(repr=False)
    task: Task
    curves: xr.Dataset
    checkpoints: Callable[[], Iterator[Recording]] = field(repr=False)


def train(
    task: TaskLike | None = None, recipe: str = "manifolds", seed: int = 0, **settings: Any
) -> TrainingRun:
    """Train one network, with a progress bar. A sweep does the same for many, and can resume.

    Args:
        task: A `Task`, a formula, a group or a table. By default it is the recipe's own.
        recipe: `manifolds`, `zhong`, `nanda`, `chughtai`, `gromov` or `power`.
        seed: It draws the initial weights, the split, any noise, and the order of the batches.
        settings: Changes to the recipe, such as `steps`, `optimiser` or `weight_decay` (docs/training.md).
            Your own `architecture`, `optimiser` or loop (`train`) is `FILE.py:NAME`, or the object itself.

    Example:
        >>> run = train("a*b mod 7", "nanda", steps=20, embedding_width=8, hidden_width=16)
        >>> run.curves.step.values.tolist()
        [0, 10, 20]
    """
    changes = settings if task is None else {"task": task, **settings}
    if "train" not in changes:
        return _by_recipe(recipe, changes, seed)
    if recipe != "manifolds":
        raise UserError("Your own loop takes no recipe. Give its settings as keywords.")
    return _by_own_loop(changes.pop("train"), changes, seed)


def _by_recipe(recipe: str, changes: Mapping[str, Any], seed: int) -> TrainingRun:
    plan = plan_network(recipe, changes)
    refuse_idle_settings(changes, [plan.design])
    training = plan.training
    if plan.architecture:
        model = initial_own(plan.architecture.load(), plan.model, plan.architecture.options, seed)
    else:
        model = initial_network(plan.model, seed)
    optimiser = None
    if plan.optimiser:
        optimiser = users_optimiser(plan.optimiser.load(), training, plan.optimiser.options)
    with progress_bar(training.max_epochs) as show:
        (run,) = run_block([model], training, [seed], _Shown(show), plan.task, optimiser)
    task = plan.task.with_split(training.train_fraction, seed, training.label_noise)
    steps = run.history["epoch"] * steps_per_epoch(task.pairs, training.train_fraction, training.batch_size)
    checkpoints = partial(record_checkpoints, run.network, task, run.history, steps)
    return TrainingRun(run.network, task, learning_curves(run.history, steps), checkpoints)


def _by_own_loop(loop: Any, changes: Mapping[str, Any], seed: int) -> TrainingRun:
    function = loop if callable(loop) else UserCode.parse(loop, "train").load()
    named, settings = plan_loop(changes)
    returned, recorder = run_loop(function, settings, seed, named.task, every_step=True)
    assert recorder.last
    task = recorder.last.task

    def checkpoints() -> Iterator[Recording]:
        for checkpoint in find_checkpoints(recorder.folder).checkpoints:
            yield replace(checkpoint.load(task=task), step=checkpoint.step)

    history = recorder.history
    return TrainingRun(returned, task, learning_curves(history, history["step"]), checkpoints)


class _Shown(Monitor):
    def __init__(self, show: Callable[[int, str], None]) -> None:
        self._show = show

    def update(
        self, state: object, done: int, total: int, *, unit: str, loss: float, **metrics: float
    ) -> None:
        super().update(state, done, total, unit=unit, loss=loss)
        self._show(done, f"{unit} {done:,}, test accuracy {metrics['test_accuracy']:.0%}")
