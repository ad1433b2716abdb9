"""The adapter for JAX: recording an Equinox `Network`, or a function of one pair."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import equinox as eqx
import jax
import numpy as np

from arithmoscope.adapters.saved.trained_task import trained_steps, trained_task
from arithmoscope.adapters.weights import weight_norm
from arithmoscope.errors import UserError
from arithmoscope.modular.models.checkpoint import load_network
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.modular.models.gradients import gradient_cosines
from arithmoscope.modular.models.network import Network, grid_activations, on_grid, with_weights
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import read_checkpoint
from arithmoscope.tasks.task import Task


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
        weight_norm=weight_norm(network),
        step=step,
        name=type(network).__name__,
    )


def record_checkpoints(
    network: Network,
    task: Task,
    history: Mapping[str, np.ndarray],
    steps: np.ndarray,
    gradients: bool = False,
) -> Iterator[Recording]:
    """A recording for each check at which training kept the weights.

    With `gradients`, the last has their cosines.
    """
    kept = _networks_by_step(network, history, steps)
    for step, rebuild in kept.items():
        yield record_network(rebuild(), task, gradients=gradients and step == max(kept), step=step)


def kept_networks(path: Path) -> tuple[Task, dict[int, Callable[[], Network]]]:
    """The task of one of our checkpoints and, by step, a function that rebuilds each network that it kept."""
    checkpoint = read_checkpoint(path, NETWORK)
    kept = _networks_by_step(load_network(path), checkpoint.under("history"), trained_steps(checkpoint))
    return trained_task(checkpoint), kept


def _networks_by_step(
    network: Network, history: Mapping[str, np.ndarray], steps: np.ndarray
) -> dict[int, Callable[[], Network]]:
    kept_steps = steps[history["kept"]] if "kept" in history else steps
    return {
        int(step): partial(with_weights, network, row)
        for step, row in zip(kept_steps, history.get("weights", ()), strict=False)
    }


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
