"""Trains the modular networks that a job's settings describe, into what their checkpoints hold."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.modular.models.checkpoint import untrained_network
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.loop import Run, run_block
from arithmoscope.monitor import Monitor
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.weights import Trained
from arithmoscope.tasks.task import Task


def train_seeds(
    networks: Sequence[Mapping[str, Any]], source: Path | None, table: Task | None, monitor: Monitor
) -> list[Trained]:
    """Train networks whose settings differ only in the seed.

    `source` is the file of a user's own architecture, and `table` the task if it came from a file.
    """
    models = [untrained_network(settings, source) for settings in networks]
    training = restore_settings(TrainingSettings, networks[0]["training"])
    seeds = [settings["seed"] for settings in networks]
    return [_to_keep(run, table) for run in run_block(models, training, seeds, monitor, table)]


def _to_keep(run: Run, table: Task | None) -> Trained:
    trees: dict[str, object] = {"model": run.network, "history": run.history}
    about: dict[str, object] = {"stopped_at": run.stopped_at}
    if run.stopped is not run.network:
        trees["stopped"] = run.stopped
    if table:
        trees["task"] = {"table": table.table}
        about["elements"] = table.elements
    return Trained(trees, about)
