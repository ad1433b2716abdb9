"""Training a painter, jointly or one phase at a time (Section 3)."""

import time
from collections.abc import Callable
from typing import NamedTuple

import jax
import numpy as np
import optax
from jaxtyping import Float, Int

from arithmoscope.devices import full_precision, on_accelerator
from arithmoscope.errors import UserError
from arithmoscope.monitor import DEVICE_PAINTER_STEPS, PAINTER_SECONDS, Monitor
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.training import Schedule, Stage
from arithmoscope.painting.training.batches import Batches
from arithmoscope.painting.training.coordinates import fold_whitening, with_embedding_norm, with_whitening
from arithmoscope.painting.training.device_batches import DeviceBatches
from arithmoscope.painting.training.device_loop import Progress, run_steps
from arithmoscope.painting.training.optimiser import Strengths, optimiser, strengths_by_step
from arithmoscope.painting.training.step import BLOCKS, train_step
from arithmoscope.painting.training.validation import stage_accuracy, validation_sample

STAGES: tuple[Stage, ...] = ("joint", 1, 2, 3)
WHITENING_TRIPLES = 4096
SCALING_TRIPLES = 128

History = dict[str, np.ndarray]
Advance = Callable[["State", int], "State"]  # takes steps up to a given one, or until it is time to report


class State(NamedTuple):
    """All that the rest of a run depends on. A block that the stage does not train on has a loss of 0."""

    model: Painter
    optimiser: optax.OptState
    done: np.ndarray
    losses: Float[np.ndarray, "steps blocks"]
    accuracies: Float[np.ndarray, " checks"]
    difficulty: Float[np.ndarray, " inputs"]


def train(
    model: Painter,
    data: PaintingData,
    schedule: Schedule,
    stage: Stage,
    seed: int,
    monitor: Monitor | None = None,
) -> tuple[Painter, History]:
    """Train one stage with a fresh optimiser. Phases 2 and 3 start from the model that the last one returned.

    The history has an entry for each check: `step`; `loss` and its blocks, averaged since the last check; and
    `accuracy` on validation digits, of the symbols in phase 1, the slots in phase 2 and otherwise the answer.
    """
    _check(model, stage)
    monitor = monitor or Monitor()
    batches = Batches(data, schedule, (seed, STAGES.index(stage)), Problem.of(model.settings))
    if stage in (2, 3):
        batches.inputs = inference.embed(model, batches.inputs)
    if whiten := stage == 3 and schedule.whiten:
        fused = batches.inputs[_some_triples(batches, WHITENING_TRIPLES)].reshape(WHITENING_TRIPLES, -1)
        model = with_whitening(model, inference.trunk_vectors(model, fused))

    checks = np.unique(np.ceil(np.linspace(0, schedule.steps, schedule.checks + 1)[1:]).astype(int))
    strengths = strengths_by_step(schedule)
    moments = jax.jit(optimiser(schedule.optimiser, stage, strengths[0]).init)(model)
    losses = np.zeros((schedule.steps, len(BLOCKS)), np.float32)
    accuracies, difficulty = np.zeros(len(checks), np.float32), np.zeros(len(batches.inputs), np.float32)
    state = monitor.restore(State(model, moments, np.zeros((), np.int32), losses, accuracies, difficulty))
    validation = validation_sample(data, schedule.validation_triples, batches.problem)
    advance = (_device_loop if on_accelerator() else _host_loop)(batches, strengths, stage)

    while (start := int(state.done)) < schedule.steps:
        check = int(np.searchsorted(checks, start, side="right"))
        with full_precision():
            state = advance(state, checks[check])
        done, metrics = int(state.done), {}
        if done == checks[check]:
            metrics["accuracy"] = stage_accuracy(state.model, validation, batches.targets, stage)
            accuracies = np.array(state.accuracies)
            accuracies[check] = metrics["accuracy"]
            state = state._replace(accuracies=accuracies)
        loss = float(state.losses[start:done].sum(axis=1).mean())
        monitor.update(state, done, schedule.steps, unit="step", loss=loss, **metrics)

    model = fold_whitening(state.model) if whiten else state.model
    if stage == 1 and schedule.embedding_norm is not None:
        images = batches.inputs[_some_triples(batches, SCALING_TRIPLES).ravel()]
        model = with_embedding_norm(model, images, schedule.embedding_norm)
    return model, _history(state, checks)


def _check(model: Painter, stage: Stage) -> None:
    if stage not in STAGES:
        raise UserError(f"The stage must be 'joint', 1, 2 or 3, not {stage!r}.")
    if stage != "joint" and (model.heads.symbol is None or model.heads.slots is None):
        raise UserError(
            "Training in phases needs the v3 variant with its slot heads. Train this one jointly."
        )


def _some_triples(batches: Batches, count: int) -> Int[np.ndarray, "count written"]:
    rng = np.random.default_rng(batches.seed)
    return batches.examples.draw(rng, batches.draw_symbols(rng, count))


def _host_loop(batches: Batches, strengths: list[Strengths], stage: Stage) -> Advance:
    def advance(state: State, until: int) -> State:
        model, moments = jax.device_put(jax.tree.map(np.array, (state.model, state.optimiser)))
        done, losses, difficulty = int(state.done), np.array(state.losses), np.array(state.difficulty)
        deadline, name = time.monotonic() + PAINTER_SECONDS, batches.schedule.optimiser
        while True:
            batch = batches(done, difficulty)
            model, moments, *report = train_step(model, moments, batch, strengths[done], name, stage)
            blocks, difficulty[batch.chosen] = jax.device_get(report)
            losses[done] = [blocks.get(name, 0) for name in BLOCKS]
            done += 1
            diverged = not np.isfinite(losses[done - 1]).all()
            if done == until or diverged or time.monotonic() > deadline:
                return State(model, moments, np.array(done, np.int32), losses, state.accuracies, difficulty)

    return advance


def _device_loop(batches: Batches, strengths: list[Strengths], stage: Stage) -> Advance:
    sampler = DeviceBatches(batches)
    by_step = jax.tree.map(lambda *values: jax.device_put(np.array(values, np.float32)), *strengths)

    def advance(state: State, until: int) -> State:
        start = Progress(state.model, state.optimiser, state.done, state.losses, state.difficulty)
        end = np.asarray(min(until, state.done + DEVICE_PAINTER_STEPS), np.int32)
        model, moments, *rest = run_steps(sampler, by_step, stage, start, end)
        done, losses, difficulty = jax.device_get(rest)
        return State(model, moments, done, losses, state.accuracies, difficulty)

    return advance


def _history(state: State, checks: np.ndarray) -> History:
    means = np.stack([span.mean(axis=0) for span in np.split(np.asarray(state.losses), checks[:-1])])
    blocks = {name: column for name, column in zip(BLOCKS, means.T, strict=True) if column.any()}
    return {"step": checks, "loss": means.sum(axis=1), **blocks, "accuracy": np.asarray(state.accuracies)}
