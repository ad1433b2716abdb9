"""Our own networks as Models. They name their sites themselves, so nothing about them is guessed."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from jaxtyping import Array

from arithmoscope.adapters.guessing.sites import find_sites
from arithmoscope.adapters.live.jax_program import JaxProgram, Named
from arithmoscope.adapters.saved.trained_task import trained_steps, trained_task
from arithmoscope.adapters.weights import weight_norm
from arithmoscope.modular.models.checkpoint import load_network
from arithmoscope.modular.models.file_kinds import NETWORK
from arithmoscope.modular.models.gradients import gradient_cosines
from arithmoscope.modular.models.network import Network, with_weights
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.checkpoints import read_checkpoint
from arithmoscope.tasks.task import Task


def network_model(network: Network, task: Task, step: int | None = None) -> Model:
    """Make one of our networks runnable on a task of its order."""

    def one_example(pair: Array) -> Named:
        embeddings = network.embed(pair[0], pair[1])
        pre, post, logits = network.forward(*embeddings)
        names = [f"hidden layer {depth + 1}" for depth in range(len(pre))]
        return Named(
            logits, OrderedDict(zip(names, pre, strict=True)), dict(zip(names, post, strict=True)), embeddings
        )

    n, name = network.modulus, type(network).__name__
    program = JaxProgram(one_example, np.indices((n, n)).reshape(2, -1).T)
    sites = find_sites(program, n, name, position=-1, is_given=True)
    return Model(
        task,
        program,
        sites.places,
        np.arange(n),
        name,
        step=step,
        weight_norm=weight_norm(network),
        stated_readout=np.asarray(network.readout()),
        gradient_cosines=partial(gradient_cosines, network),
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
        yield network_model(rebuild(), task, step).record(gradients and step == max(kept))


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
