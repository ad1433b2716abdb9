"""One epoch of Adam on cross-entropy plus λ‖w‖², for a block of networks stacked along a first axis."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float, Int

from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training.packing import Packed
from arithmoscope.tasks.task import Task

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8

_CPU_OPTIONS = {
    # Update the weights in place, without copying them first.
    "xla_cpu_copy_insertion_use_region_analysis": True,
    # Update each panel while its gradient is still in the cache.
    "xla_cpu_scheduler_type": "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED",
}


class Moments(NamedTuple):
    """Adam's running means of the gradient and of its square, and the number of steps in them."""

    first: Packed
    second: Packed
    steps: Any


def fresh_moments(weights: Packed) -> Moments:
    """Adam's state before the first step, for a block's stacked weights."""
    first, second = (jax.tree.map(lambda w: np.zeros(w.shape, w.dtype), weights) for _ in range(2))
    return Moments(first, second, steps=np.zeros(len(jax.tree.leaves(weights)[0]), np.int32))


def run_epoch(
    weights: Packed,
    moments: Moments,
    batches: Any,
    running: Any,
    rest: Packed,
    task: Task,
    settings: TrainingSettings,
) -> tuple[Packed, Moments, Float[Array, " network"]]:
    """New weights and moments, in the old ones' memory, and each network's mean cross-entropy.

    `batches` is `[network, step, pair]`. A network that is not `running` keeps its weights. `rest` is what
    `eqx.partition` leaves of a network beside its weights.
    """
    learning_rates = (settings.learning_rate * running).astype("float32")
    inputs = (batches, learning_rates, rest, settings.l2_penalty, task.table.ravel())
    return _compiled_epoch()(inputs, weights, moments)


@cache
def _compiled_epoch() -> Callable[..., Any]:
    options = _CPU_OPTIONS if jax.default_backend() == "cpu" else {}
    try:
        jax.jit(lambda: 0, compiler_options=options).lower().compile()
    except jax.errors.JaxRuntimeError:  # XLA's options come and go, and these change only the speed
        options = {}
    jit: Any = eqx.filter_jit  # its annotations leave out the arguments that it hands to `jax.jit`
    return jit(_epoch_of_block, donate="all-except-first", compiler_options=options)


def _epoch_of_block(
    inputs: tuple[Array, Array, Packed, float, Array], weights: Packed, moments: Moments
) -> Any:
    batches, learning_rates, rest, l2_penalty, answers = inputs

    def epoch(weights: Packed, moments: Moments, batches: Array, learning_rate: Array) -> Any:
        def step(state: tuple[Packed, Moments], pairs: Array) -> tuple[tuple[Packed, Moments], Array]:
            loss, gradient = jax.value_and_grad(_cross_entropy)(state[0], rest, pairs, answers[pairs])
            return _adam(*state, gradient, learning_rate, l2_penalty), loss

        state, losses = jax.lax.scan(step, (weights, moments), batches)
        return *state, losses.mean()

    stacked = (weights, moments, batches, learning_rates)
    if len(batches) > 1:
        return jax.vmap(epoch)(*stacked)
    # A block of one runs unmapped, as the CPU's batched matrix products are slower.
    return jax.tree.map(lambda x: x[None], epoch(*jax.tree.map(lambda x: x[0], stacked)))


def _cross_entropy(
    weights: Packed, rest: Packed, pairs: Int[Array, " batch"], answers: Int[Array, " batch"]
) -> Float[Array, ""]:
    a, b = jax.lax.div(pairs, rest.modulus), jax.lax.rem(pairs, rest.modulus)
    logits = eqx.combine(weights, rest).logits(a, b)
    return optax.softmax_cross_entropy(logits, jax.nn.one_hot(answers, rest.modulus)).mean()


def _adam(
    weights: Packed, moments: Moments, gradient: Packed, learning_rate: Array, l2_penalty: float
) -> tuple[Packed, Moments]:
    """A step of `optax.adam`, with one division a weight in place of three.

    The penalty's gradient 2λw joins the loss's before the moments see it, which it would not in AdamW.
    """
    gradient = jax.tree.map(lambda g, w: g + 2 * l2_penalty * w, gradient, weights)
    first = optax.tree.update_moment(gradient, moments.first, BETA_1, 1)
    second = optax.tree.update_moment(gradient, moments.second, BETA_2, 2)
    steps = moments.steps + 1
    correction = jnp.sqrt(1 - BETA_2**steps)
    size, epsilon = learning_rate * correction / (1 - BETA_1**steps), EPSILON * correction
    weights = jax.tree.map(lambda w, m, v: w - size * m / (jnp.sqrt(v) + epsilon), weights, first, second)
    return weights, Moments(first, second, steps)
