"""The training loop, for one network or for a block of seeds at once, on a CPU or a GPU."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import optax
from jaxtyping import Int

from arithmoscope.devices import full_precision
from arithmoscope.modular.models.network import Network
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.block import Block, form_block
from arithmoscope.modular.training.checks import Check, check_block
from arithmoscope.modular.training.epoch import Learner, fresh_learner, run_epoch
from arithmoscope.modular.training.logbook import History, Logbook, Run
from arithmoscope.monitor import FULL_BATCH_STEPS, Monitor
from arithmoscope.tasks.splits import epoch_batches
from arithmoscope.tasks.task import Task


class State(NamedTuple):
    """All that the rest of a run depends on. The loop writes over it, so a monitor must copy it."""

    learner: Learner
    epoch: Int[np.ndarray, ""]
    logbook: Logbook


def train(
    model: Network,
    settings: TrainingSettings,
    seed: int,
    monitor: Monitor = Monitor(),  # noqa: B008 (it has no state)
) -> tuple[Network, History]:
    """Train until the stopping rule or the cap. `seed` draws the split, any noise, and the batches."""
    return train_block([model], settings, [seed], monitor)[0]


def train_block(
    models: Sequence[Network],
    settings: TrainingSettings,
    seeds: Sequence[int],
    monitor: Monitor = Monitor(),  # noqa: B008
) -> list[tuple[Network, History]]:
    """Train networks of one architecture side by side, each with its own seed, split and stopping rule."""
    return [(run.network, run.history) for run in run_block(models, settings, seeds, monitor)]


def run_block(
    models: Sequence[Network],
    settings: TrainingSettings,
    seeds: Sequence[int],
    monitor: Monitor,
    task: Task | None = None,
    optimiser: optax.GradientTransformation | None = None,
) -> list[Run]:
    """Train a block, and give the stopped networks too. A `task` or `optimiser` replaces the settings'."""
    block, weights = form_block(models, settings, seeds, task, optimiser)
    logbook = Logbook.blank(len(seeds), optax.tree.size(weights) // len(seeds), settings)
    with full_precision():
        state = State(fresh_learner(block, weights), np.zeros((), np.int32), logbook)
        _check(block, state)
        state = _train(block, seeds, monitor.restore(state), monitor)
    networks = (block.network(state.learner.weights, index) for index in range(len(seeds)))
    return [state.logbook.result(index, network, settings) for index, network in enumerate(networks)]


def _train(block: Block, seeds: Sequence[int], state: State, monitor: Monitor) -> State:
    settings = block.settings
    full_batch = settings.batch_size is None

    @lru_cache(1)
    def batches(epoch: int) -> Int[np.ndarray, "network step pair"]:
        splits = zip(block.examples.train, seeds, strict=True)
        return np.stack([epoch_batches(pairs, settings.batch_size, seed, epoch) for pairs, seed in splits])

    while (running := state.logbook.running(settings)).any():
        done = int(state.epoch)
        next_check = min(done + settings.check_every - done % settings.check_every, settings.max_epochs)
        epoch = min(done + FULL_BATCH_STEPS, next_check) if full_batch else done + 1
        learner, loss = run_epoch(
            block, state.learner, batches(0 if full_batch else epoch), running, epoch - done
        )
        if not full_batch:
            batches(epoch + 1)  # which are drawn while the device works
        state = state._replace(learner=learner, epoch=np.asarray(epoch, np.int32))
        if epoch == next_check:
            _check(block, state)
        latest = Check(*state.logbook.checks[running, epoch // settings.check_every].mean(axis=0).tolist())
        monitor.update(
            state,
            epoch,
            settings.max_epochs,
            unit="step" if full_batch else "epoch",
            loss=float(np.asarray(loss)[running].mean()),
            train_accuracy=latest.train_accuracy,
            test_accuracy=latest.test_accuracy,
            purity=latest.median_purity,
        )
    return state


def _check(block: Block, state: State) -> None:
    weights = state.learner.weights
    measured = np.asarray(check_block(block, weights))
    state.logbook.enter(int(state.epoch), measured, partial(block.network, weights), block.settings)
