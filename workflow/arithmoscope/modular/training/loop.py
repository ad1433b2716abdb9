"""The training loop, for one network or for a block of seeds at once."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import equinox as eqx
import jax
import numpy as np
from jaxtyping import Bool, Float, Int

from arithmoscope.devices import full_precision, on_accelerator
from arithmoscope.errors import UserError
from arithmoscope.modular.models.network import Network, flat_weights, with_weights
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.by_token import pack_by_token
from arithmoscope.modular.training.device_loop import Block, Progress, run_epochs
from arithmoscope.modular.training.epoch import run_epoch
from arithmoscope.modular.training.optimiser import Moments, fresh_moments
from arithmoscope.modular.training.packing import Packed, as_written, pack, pack_block, unpack
from arithmoscope.modular.training.stopping import Check, check_block, rule_is_met
from arithmoscope.monitor import DEVICE_EPOCHS, FULL_BATCH_STEPS, Monitor
from arithmoscope.tasks.splits import epoch_batches, random_split
from arithmoscope.tasks.task import Task, task_of_order

History = dict[str, np.ndarray]
"""One entry for each check, from epoch 0 to the last: `epoch`, the fields of `Check`, and `capped`.

`capped` is false but for its last entry, which is true if training reached the cap with the rule unmet.
With `keep_weights` there is also `weights`, whose rows `network.with_weights` turns back into networks.
With `checkpoints` too, it has a row only for the checks that `kept` marks.
"""


class State(NamedTuple):
    """All that the rest of a run depends on. Rows of `checks` that are still to come hold NaN.

    The next epoch reuses the memory of `weights` and `moments`: a monitor that keeps them must copy them.
    """

    weights: Packed
    moments: Moments
    epoch: Int[np.ndarray, ""]
    checks: Float[np.ndarray, "network check measurement"]
    last_epoch: Int[np.ndarray, " network"]
    rule_met: Bool[np.ndarray, " network"]
    kept: Float[np.ndarray, "network check weight"] | None
    stopped: Float[np.ndarray, "network weight"] | None  # as the rule was first met, if training goes on
    stopped_at: Int[np.ndarray, " network"]


class Run(NamedTuple):
    """A finished training. The stopping rule ended it with `stopped`, or would have, at `stopped_at`."""

    network: Network
    history: History
    stopped: Network
    stopped_at: int


def train(
    model: Network,
    settings: TrainingSettings,
    seed: int,
    monitor: Monitor = Monitor(),  # noqa: B008 (it has no state)
) -> tuple[Network, History]:
    """Train until the stopping rule or the cap. `seed` draws the split and the order of the batches."""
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
) -> list[Run]:
    """Train a block, and return the stopped networks too. A `task` takes the place of the settings'."""
    if not models or len(models) != len(seeds):
        raise UserError(f"A block needs networks, and a seed each: it has {len(models)} and {len(seeds)}.")
    full_batch = settings.batch_size is None
    weights, rest = pack_block(
        models, pack_by_token if full_batch else as_written if on_accelerator() else pack
    )
    task = task_of_order(task or settings.task, models[0].modulus)
    kept_checks = _kept_checks(settings).tolist()
    splits = [random_split(task.order, settings.train_fraction, seed) for seed in seeds]
    train_pairs, test_pairs = (np.stack(pairs) for pairs in zip(*splits, strict=True))
    answers = task.table.ravel()
    block = Block(
        rest, np.array(seeds, np.uint32), train_pairs, test_pairs, answers, task.harmonics, settings
    )

    def measure(state: State) -> State:
        if state.kept is not None and (row := _row(int(state.epoch), settings)) in kept_checks:
            for index in np.flatnonzero(_still_training(state, settings)):
                state.kept[index, kept_checks.index(row)] = flat_weights(_network(state, int(index), rest))
        measured = check_block(state.weights, rest, train_pairs, test_pairs, answers, task.harmonics)
        state = _record(state, np.asarray(measured), settings)
        if state.stopped is not None:
            for index in np.flatnonzero(state.rule_met & (state.stopped_at == 0)):
                state.stopped[index] = flat_weights(_network(state, int(index), rest))
                state.stopped_at[index] = state.epoch
        return state

    def on_host(state: State, running: np.ndarray) -> tuple[State, Any]:
        done = int(state.epoch)
        next_check = min(done + settings.check_every - done % settings.check_every, settings.max_epochs)
        epoch = min(done + (FULL_BATCH_STEPS if full_batch else 1), next_check)
        order = [
            epoch_batches(p, settings.batch_size, s, epoch) for p, s in zip(train_pairs, seeds, strict=True)
        ]
        weights, moments, loss = run_epoch(
            state.weights, state.moments, np.stack(order), running, rest, task, settings, epoch - done
        )
        return state._replace(weights=weights, moments=moments, epoch=np.asarray(epoch, np.int32)), loss

    def on_device(state: State, running: np.ndarray) -> tuple[State, Any]:
        done = int(state.epoch)
        ends = [done + DEVICE_EPOCHS * (10 if full_batch else 1), settings.max_epochs]
        if settings.keep_weights:
            ends += [row * settings.check_every for row in kept_checks]
        until = min(end for end in ends if end > done)
        start = Progress(state.weights, state.moments, state.epoch, state.checks, np.zeros(len(seeds), "f"))
        now = run_epochs(
            block, start, np.asarray(until, np.int32), running, running & (state.stopped_at == 0)
        )
        epoch, checks = np.asarray(now.epoch), np.asarray(now.checks)
        return state._replace(weights=now.weights, moments=now.moments, epoch=epoch, checks=checks), now.loss

    state = monitor.restore(measure(_start(weights, len(seeds), settings)))
    while (running := _still_training(state, settings)).any():
        with full_precision():
            state, loss = (on_device if on_accelerator() else on_host)(state, running)
        if (epoch := int(state.epoch)) % settings.check_every == 0 or epoch == settings.max_epochs:
            state = measure(state)
        latest = Check(
            *np.asarray(state.checks)[running, epoch // settings.check_every].mean(axis=0).tolist()
        )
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
    return [_result(state, index, rest, settings) for index in range(len(seeds))]


def _row(epoch: int, settings: TrainingSettings) -> int:
    """Where the check made at `epoch` goes. The cap has one too, even between two regular checks."""
    return math.ceil(epoch / settings.check_every)


def _kept_checks(settings: TrainingSettings) -> Int[np.ndarray, " kept"]:
    """The rows of the checks at which the weights are kept, if any are."""
    last = _row(settings.max_epochs, settings)
    return np.unique(np.linspace(0, last, min(settings.checkpoints or last, last) + 1).round().astype(int))


def _start(weights: Packed, size: int, settings: TrainingSettings) -> State:
    moments = fresh_moments(weights)
    checks = np.full((size, _row(settings.max_epochs, settings) + 1, len(Check._fields)), np.nan, np.float32)
    count = sum(leaf[0].size for leaf in jax.tree.leaves(weights))
    kept = np.zeros((size, len(_kept_checks(settings)), count), np.float32) if settings.keep_weights else None
    stopped = None if settings.early_stop else np.zeros((size, count), np.float32)
    (last_epoch, stopped_at), rule_met = np.zeros((2, size), np.int32), np.zeros(size, bool)
    return State(
        weights, moments, np.zeros((), np.int32), checks, last_epoch, rule_met, kept, stopped, stopped_at
    )


def _still_training(state: State, settings: TrainingSettings) -> Bool[np.ndarray, " network"]:
    stopped = np.asarray(state.rule_met) & settings.early_stop
    return ~stopped & (np.asarray(state.last_epoch) < settings.max_epochs)


def _record(
    state: State, measured: Float[np.ndarray, "network measurement"], settings: TrainingSettings
) -> State:
    """Enter a check for the networks that are still running, and apply the stopping rule to each."""
    epoch = int(state.epoch)
    checks, last_epoch, rule_met = (
        np.array(state.checks),
        np.array(state.last_epoch),
        np.array(state.rule_met),
    )
    for index in np.flatnonzero(_still_training(state, settings)):
        checks[index, _row(epoch, settings)] = measured[index]
        last_epoch[index] = epoch
        regular = Check(*checks[index, 1 : epoch // settings.check_every + 1].T)
        rule_met[index] = rule_is_met(regular.train_accuracy, regular.median_purity, settings)
    return state._replace(checks=checks, last_epoch=last_epoch, rule_met=rule_met)


def _result(state: State, index: int, rest: Packed, settings: TrainingSettings) -> Run:
    last_epoch = int(state.last_epoch[index])
    rows = np.arange(_row(last_epoch, settings) + 1)
    epochs = np.minimum(rows * settings.check_every, last_epoch)
    measurements = Check(*np.asarray(state.checks)[index, rows].T)._asdict()
    capped = (epochs == last_epoch) & (not state.rule_met[index])
    kept = {}
    if state.kept is not None:
        which = np.isin(rows, _kept_checks(settings))
        kept = {"weights": state.kept[index, : which.sum()]} | (
            {"kept": which} if settings.checkpoints else {}
        )
    network, history = (
        _network(state, index, rest),
        {"epoch": epochs, **measurements, "capped": capped, **kept},
    )
    if state.stopped is None or not state.stopped_at[index]:
        return Run(network, history, network, last_epoch)
    return Run(network, history, with_weights(network, state.stopped[index]), int(state.stopped_at[index]))


def _network(state: State, index: int, rest: Packed) -> Network:
    weights = jax.tree.map(lambda x: jax.device_put(np.asarray(x)[index]), state.weights)
    return unpack(eqx.combine(weights, rest))
