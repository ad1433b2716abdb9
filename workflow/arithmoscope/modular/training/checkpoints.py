"""Training the networks that a job's settings describe, each into its checkpoint."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from arithmoscope.modular.models.checkpoint import untrained_network
from arithmoscope.modular.models.file_kinds import NETWORK, OWN_NETWORK
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.loop import run_block
from arithmoscope.monitor import Diverged
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.sections import restore_settings
from arithmoscope.store.training_state import JobMonitor
from arithmoscope.store.weights import divergence_as_result, write_network
from arithmoscope.tasks.task import Task

Inputs = Mapping[
    str, Sequence[Path]
]  # a user's own files, if any: an architecture's `source`, a task's `table`


def train_alone(path: Path, provenance: Provenance, inputs: Inputs, save_every: float) -> None:
    with divergence_as_result(path, provenance, _kind(inputs)):
        _train(path, {path: provenance}, inputs, save_every)


def train_together(
    block: Path, networks: Mapping[Path, Provenance], inputs: Inputs, save_every: float
) -> None:
    """Seeds of one architecture at once. A user's own architecture need not allow that, and goes alone."""
    if networks and not inputs["source"]:
        try:
            return _train(block, networks, inputs, save_every)
        except Diverged:
            logging.getLogger("arithmoscope").warning("A seed diverged. Training each alone, to find which.")
    for path, provenance in networks.items():
        train_alone(path, provenance, inputs, save_every)
        path.with_suffix(".resume").unlink(missing_ok=True)


def _train(output: Path, networks: Mapping[Path, Provenance], inputs: Inputs, save_every: float) -> None:
    each = [*networks.values()]
    models = [untrained_network(one, inputs["source"]) for one in each]
    # A block's saved state is of the seeds that it is training, not of all that it could.
    identity = [*(one.identity for one in each), *each[0].helpers.values()]
    monitor = JobMonitor(output, " ".join(identity), save_every)
    training = restore_settings(TrainingSettings, each[0].settings["training"])
    task = Task.parse(inputs["table"][0]) if inputs["table"] else None
    runs = run_block(models, training, [one.settings["seed"] for one in each], monitor, task)
    for (path, provenance), run in zip(networks.items(), runs, strict=True):
        beside = {
            "stopped": None if run.stopped is run.network else run.stopped,
            "task": task and {"table": task.table},
        }
        about = {"stopped_at": run.stopped_at, **({"elements": task.elements} if task else {})}
        write_network(path, provenance, _kind(inputs), run.network, run.history, beside, **about)


def _kind(inputs: Inputs) -> str:
    return OWN_NETWORK if inputs["source"] else NETWORK
