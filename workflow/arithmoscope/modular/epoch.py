"""One epoch of Adam on cross-entropy plus λ‖w‖², for a block of networks stacked along a first axis."""

from collections.abc import Callable
from functools import partial
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Bool, Float, Int

from arithmoscope.modular.network import Network
from arithmoscope.modular.task import operands


def optimiser(learning_rate: float, l2_penalty: float) -> optax.GradientTransformation:
    """Adam, with the penalty's gradient 2λw added before it: the penalty is in the loss, unlike AdamW's."""
    return optax.chain(optax.add_decayed_weights(2 * l2_penalty), optax.adam(learning_rate))


def cross_entropy(network: Network, pairs: Int[Array, " batch"]) -> Float[Array, ""]:
    a, b, answers = operands(pairs, network.modulus)
    targets = jax.nn.one_hot(answers, network.modulus)
    return optax.softmax_cross_entropy(network.batch_logits(a, b), targets).mean()


def over_block(function: Callable[..., Any], *stacked: Any) -> Any:
    """`vmap`, except that a block of one runs unmapped: the CPU's batched matrix products are slower."""
    if len(jax.tree.leaves(stacked)[0]) > 1:
        return jax.vmap(function)(*stacked)
    return jax.tree.map(lambda x: x[None], function(*jax.tree.map(lambda x: x[0], stacked)))


@eqx.filter_jit
def run_epoch(
    weights: Network,
    moments: optax.OptState,
    batches: Int[Array, "network step batch"],
    running: Bool[Array, " network"],
    rest: Network,
    *,
    learning_rate: float,
    l2_penalty: float,
) -> tuple[Network, optax.OptState, Float[Array, " network"]]:
    """New weights and moments, and the mean cross-entropy. A network that has stopped keeps its weights.

    `rest` is what `eqx.partition` leaves of a network beside its weights.
    """
    adam = optimiser(learning_rate, l2_penalty)

    def step(state: Any, pairs: Array) -> tuple[Any, Array]:
        weights, moments = state
        loss, gradient = jax.value_and_grad(lambda w: cross_entropy(eqx.combine(w, rest), pairs))(weights)
        updates, moments = adam.update(gradient, moments, weights)
        return (optax.apply_updates(weights, updates), moments), loss

    def epoch(weights: Network, moments: optax.OptState, batches: Array, running: Array) -> Any:
        (trained, moments), losses = jax.lax.scan(step, (weights, moments), batches)
        return jax.tree.map(partial(jnp.where, running), trained, weights), moments, losses.mean()

    return over_block(epoch, weights, moments, batches, running)
