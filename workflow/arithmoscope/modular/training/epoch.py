"""Epochs of training for a block of networks, compiled for whichever device JAX runs on."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int

from arithmoscope.devices import on_accelerator
from arithmoscope.modular.training.block import Block
from arithmoscope.modular.training.layouts import Packed
from arithmoscope.modular.training.losses import LOSSES
from arithmoscope.modular.training.pieces import mean_in_pieces

PIECE = 512  # pairs, whose activations in a layer of 512 neurons take 1 MB

_CPU_OPTIONS = {
    # Update the weights in place, without copying them first.
    "xla_cpu_copy_insertion_use_region_analysis": True,
    # Update each panel while its gradient is still in the cache.
    "xla_cpu_scheduler_type": "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED",
}


class Learner(NamedTuple):
    """What a step changes: the weights, and the optimiser's state."""

    weights: Packed
    memory: optax.OptState


@eqx.filter_jit
def fresh_learner(block: Block, weights: Packed) -> Learner:
    memory = jax.vmap(block.optimiser.transformation().init)(weights)
    # A state may hold the weights themselves, and no two arrays may share the memory that an epoch reuses.
    return Learner(weights, jax.tree.map(jnp.copy, memory))


def run_epoch(
    block: Block, learner: Learner, batches: Any, running: Any, repeats: int = 1
) -> tuple[Learner, Float[Array, " network"]]:
    """Train in the memory of `learner`, and give each network's loss without the penalty.

    `batches` is `[network, step, pair]`. A network that is not `running` keeps its weights. A full batch is
    the same in every epoch, and is run `repeats` times.
    """
    needed = block._replace(
        examples=block.examples._replace(train=None, test=None), answers=None, harmonics=None
    )
    times = np.asarray(repeats, np.int32) if block.settings.batch_size is None else None
    return _compiled_epoch()((needed, batches, running, times), learner)


@cache
def _compiled_epoch() -> Callable[..., Any]:
    options = _CPU_OPTIONS
    try:
        jax.jit(lambda: 0, compiler_options=options).lower().compile()
    except jax.errors.JaxRuntimeError:  # XLA's options come and go, and these change only the speed
        options = {}
    jit: Any = eqx.filter_jit  # its annotations leave out the arguments that it hands to `jax.jit`
    return jit(_epoch_of_block, donate="all-except-first", compiler_options=options)


def _epoch_of_block(inputs: tuple[Block, Array, Array, Array | None], learner: Learner) -> Any:
    block, batches, running, repeats = inputs
    may_stop_alone = len(batches) > 1 and block.settings.early_stop

    def epoch(learner: Learner, batches: Array, labels: Array, running: Array) -> tuple[Learner, Array]:
        def step(learner: Learner, pairs: Array) -> tuple[Learner, Array]:
            return _step(block, learner, pairs, labels, running if may_stop_alone else None)

        if repeats is None:
            learner, losses = jax.lax.scan(step, learner, batches)
            return learner, losses.mean()
        start = learner, jnp.zeros(())
        return jax.lax.fori_loop(0, repeats, lambda _, last: step(last[0], batches[0]), start)

    stacked = (learner, batches, block.examples.labels, running)
    if len(batches) > 1:
        return jax.vmap(epoch)(*stacked)
    # A block of one runs unmapped, as the CPU's batched matrix products are slower.
    return jax.tree.map(lambda x: x[None], epoch(*jax.tree.map(lambda x: x[0], stacked)))


def _step(
    block: Block, learner: Learner, pairs: Int[Array, " batch"], labels: Array, running: Array | None
) -> tuple[Learner, Array]:
    settings = block.settings

    def losses(prepared: Any, pairs: Array) -> Array:
        a, b = jax.lax.div(pairs, block.order), jax.lax.rem(pairs, block.order)
        return LOSSES[settings.loss](prepared(a, b), labels[pairs])

    def objective(weights: Packed) -> tuple[Array, Array]:
        prepared = block.layout.prepare(eqx.combine(weights, block.rest), settings.precision)
        loss = mean_in_pieces(losses, prepared, pairs, len(pairs) if on_accelerator() else PIECE)
        if not settings.l2_penalty:
            return loss, loss
        return loss + settings.l2_penalty * optax.tree.norm(weights, squared=True), loss

    (value, loss), gradient = jax.value_and_grad(objective, has_aux=True)(learner.weights)
    # Optax's line searches and adaptive rates ask for these, and other transformations pass them over.
    extras = {"value": value, "grad": gradient, "value_fn": lambda weights: objective(weights)[0]}
    updates, memory = block.optimiser.transformation().update(
        gradient, learner.memory, learner.weights, **extras
    )
    if running is not None:
        updates = jax.tree.map(lambda update: jnp.where(running, update, 0), updates)
    return Learner(optax.apply_updates(learner.weights, updates), memory), loss
