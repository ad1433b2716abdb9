"""Trains the modular networks that a job's settings describe, into what their checkpoints hold."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.modular.models.checkpoint import untrained_network
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.logbook import Run
from arithmoscope.modular.training.loop import run_block
from arithmoscope.modular.training.optimisers import users_optimiser
from arithmoscope.monitor import Monitor
from arithmoscope.source.user_code import UserCode
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.weights import Trained
from arithmoscope.tasks.task import Task


def train_seeds(
    networks: Sequence[Mapping[str, Any]], sources: Mapping[str, Path], table: Task | None, monitor: Monitor
) -> list[Trained]:
    """Train networks whose settings differ only in the seed.

    `sources` has the files of a user's own `architecture` and `optimiser`, and `table` is the task if it came
    from a file.
    """
    models = [untrained_network(settings, sources.get("architecture")) for settings in networks]
    training = restore_settings(TrainingSettings, networks[0]["training"])
    optimiser = None
    if "optimiser" in sources:
        make = UserCode.parse(training.optimiser, "optimiser").load()
        optimiser = users_optimiser(make, training, networks[0]["optimiser_options"])
    seeds = [settings["seed"] for settings in networks]
    return [_to_keep(run, table) for run in run_block(models, training, seeds, monitor, table, optimiser)]


def _to_keep(run: Run, table: Task | None) -> Trained:
    trees: dict[str, object] = {"model": run.network, "history": run.history}
    about: dict[str, object] = {"stopped_at": run.stopped_at}
    if run.stopped is not run.network:
        trees["stopped"] = run.stopped
    if table:
        trees["task"] = {"table": table.table}
        about["elements"] = table.elements
    return Trained(trees, about)
