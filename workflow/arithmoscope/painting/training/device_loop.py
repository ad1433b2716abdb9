"""Many steps of a painter's training in one compiled loop, which a GPU runs without the host."""

from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import optax

from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.training import Stage
from arithmoscope.painting.training.device_batches import DeviceBatches
from arithmoscope.painting.training.optimiser import Strengths
from arithmoscope.painting.training.step import BLOCKS, train_step


class Progress(NamedTuple):
    """What the compiled loop carries from one step to the next."""

    model: Painter
    moments: optax.OptState
    done: Any
    losses: Any
    difficulty: Any


@eqx.filter_jit
def run_steps(
    batches: DeviceBatches, by_step: Strengths, stage: Stage, start: Progress, until: Any
) -> Progress:
    """Take steps up to `until`, or until the loss is no number. `by_step` has an array for each strength."""

    def step(last: Progress) -> Progress:
        batch = batches(last.done, last.difficulty)
        name = batches.schedule.optimiser
        strengths = jax.tree.map(lambda values: values[last.done], by_step)
        model, moments, blocks, pulls = train_step(last.model, last.moments, batch, strengths, name, stage)
        losses = last.losses.at[last.done].set(jnp.array([blocks.get(block, 0.0) for block in BLOCKS]))
        return Progress(model, moments, last.done + 1, losses, last.difficulty.at[batch.chosen].set(pulls))

    def goes_on(last: Progress) -> Any:
        return (last.done < until) & jnp.isfinite(last.losses[last.done - 1]).all()

    return jax.lax.while_loop(goes_on, step, start)
