"""The adapter for JAX: recording an Equinox `Network`, or a function of one pair."""

from collections.abc import Callable
from typing import Any

import equinox as eqx
import jax
import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.modular.models.gradients import gradient_cosines
from arithmoscope.modular.models.network import Network, grid_activations, on_grid
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.recordings.recording import Recording
from arithmoscope.tasks.splits import epoch_batches
from arithmoscope.tasks.task import FORMULAS, Task


def record_network(
    network: Network, task: Task, *, gradients: bool = False, step: int | None = None
) -> Recording:
    """Run the network on every pair. The gradient cosines cost many times as much as all the rest."""
    grid = on_grid(network)
    return Recording(
        task,
        grid.pre,
        grid.post,
        grid.logits,
        readout=np.asarray(network.readout()),
        embeddings=grid.embeddings,
        gradient_cosines=gradient_cosines(network) if gradients else None,
        step=step,
        name=type(network).__name__,
    )


def trained_task(settings: dict[str, Any]) -> Task:
    """The task and the split of a network that the pipeline trained, from the settings in its provenance."""
    training = settings["training"]
    task = Task.parse(FORMULAS[training.get("operation", "add")], settings["model"]["modulus"])
    return task.with_split(training["train_fraction"], settings["seed"])


def trained_steps(settings: dict[str, Any], epochs: int) -> int:
    """How many optimiser steps such a network takes in this many epochs."""
    split = trained_task(settings).split
    assert split is not None
    return epochs * len(epoch_batches(split.train, settings["training"]["batch_size"], 0, 0))


def check_size(name: str, network: Network) -> None:
    """Refuse a network whose recording would be past the limits, without running it."""
    widths = [layer.shape[-1] for layer in eqx.filter_eval_shape(grid_activations, network).pre]
    if why := limit_exceeded(network.modulus, widths):
        raise UserError(f"{name} {why}")


def map_over_pairs(function: Callable[..., Any], modulus: int | None) -> Any:
    """What a function of (a, b) returns, with a first axis of all the pairs."""
    if modulus is None:
        raise UserError("A function of (a, b) needs its modulus: inspect(function, modulus=59).")
    if why := limit_exceeded(modulus, []):
        raise UserError(f"The function {why}")
    with jax.default_matmul_precision("highest"):
        return jax.vmap(function)(*np.divmod(np.arange(modulus**2), modulus))
