"""Many epochs in one compiled loop, with their shuffles, checks and stopping rule, for a GPU.

It returns to the host only to report, or when a network meets the rule or diverges. Its shuffles come from
JAX's generator, so a seed has the same start and split as on a CPU, but its batches in another order.
"""

from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.epoch import epoch_inputs, epoch_of_block
from arithmoscope.modular.training.optimiser import Moments
from arithmoscope.modular.training.packing import Packed
from arithmoscope.modular.training.stopping import Check, check_block, rule_is_met
from arithmoscope.tasks.harmonics import Harmonics


class Block(NamedTuple):
    """What stays the same through a block's training."""

    rest: Packed
    seeds: Any
    train_pairs: Any
    test_pairs: Any
    answers: Any
    harmonics: Harmonics | None
    settings: TrainingSettings


class Progress(NamedTuple):
    weights: Packed
    moments: Moments
    epoch: Any
    checks: Any
    loss: Any


def shuffled_batches(
    pairs: Int[Array, " train"], batch_size: int | None, seed: Array, epoch: Array
) -> Int[Array, "step batch"]:
    """Shuffle one epoch's batches as `epoch_batches` does, on the device."""
    if batch_size is None:
        return jnp.sort(pairs)[None]
    size = min(batch_size, len(pairs))
    shuffled = jax.random.permutation(jax.random.fold_in(jax.random.key(seed), epoch), pairs)
    return shuffled[: len(pairs) // size * size].reshape(-1, size)


@eqx.filter_jit
def run_epochs(block: Block, start: Progress, until: Any, running: Any, watched: Any) -> Progress:
    """Train the `running` networks up to the epoch `until`, or until a `watched` one meets the rule."""
    rest, seeds, train_pairs, test_pairs, answers, harmonics, settings = block

    def check(now: Progress) -> tuple[Float[Array, "network check measurement"], Bool[Array, ""]]:
        row = now.epoch // settings.check_every
        measured = check_block(now.weights, rest, train_pairs, test_pairs, answers, harmonics)
        checks = now.checks.at[:, row].set(jnp.where(running[:, None], measured, now.checks[:, row]))
        regular = Check(*jnp.moveaxis(checks[:, 1:], -1, 0))
        met = rule_is_met(regular.train_accuracy, regular.median_purity, settings, row)
        return checks, (met & watched).any()

    def epoch(carry: tuple[Progress, Array]) -> tuple[Progress, Array]:
        last, number = carry[0], carry[0].epoch + 1
        batches = jax.vmap(shuffled_batches, (0, None, 0, None))(
            train_pairs, settings.batch_size, seeds, number
        )
        inputs = epoch_inputs(batches, running, rest, answers, settings)
        weights, moments, loss = epoch_of_block(inputs, last.weights, last.moments)
        now = Progress(weights, moments, number, last.checks, loss)
        due = number % settings.check_every == 0
        checks, met = jax.lax.cond(due, check, lambda now: (now.checks, jnp.array(False)), now)
        return now._replace(checks=checks), met | (running & ~jnp.isfinite(loss)).any()

    def goes_on(carry: tuple[Progress, Array]) -> Array:
        return (carry[0].epoch < until) & ~carry[1]

    return jax.lax.while_loop(goes_on, epoch, (start, jnp.array(False)))[0]
