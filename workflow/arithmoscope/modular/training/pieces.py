"""The mean loss of a large batch, worked through in pieces whose activations stay in a CPU's cache."""

import math
from collections.abc import Callable
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float, Int

VECTOR = 16  # numbers that a CPU works on at once

Losses = Callable[[Any, Int[Array, " pair"]], Float[Array, " pair"]]


def mean_in_pieces(losses: Losses, network: Any, pairs: Int[Array, " pair"], largest: int) -> Array:
    """The mean of `losses(network, pairs)`. Each piece's gradient is taken before the next piece begins."""
    count = math.ceil(len(pairs) / largest)
    if count == 1:
        return losses(network, pairs).mean()
    size = VECTOR * math.ceil(len(pairs) / count / VECTOR)
    padding = (0, count * size - len(pairs))
    pieces = jnp.pad(pairs, padding, "edge").reshape(count, size)
    shares = jnp.pad(jnp.full(len(pairs), 1 / len(pairs)), padding).reshape(count, size)
    weights, rest = eqx.partition(network, eqx.is_inexact_array)

    def of_piece(weights: Any, piece: Array, share: Array) -> Array:
        return (losses(eqx.combine(weights, rest), piece) * share).sum()

    def with_gradient(weights: Any) -> tuple[Array, Any]:
        def add(total: Any, piece: tuple[Array, Array]) -> tuple[Any, None]:
            return optax.tree.add(total, jax.value_and_grad(of_piece)(weights, *piece)), None

        return jax.lax.scan(add, (jnp.zeros(()), optax.tree.zeros_like(weights)), (pieces, shares))[0]

    mean = jax.custom_vjp(lambda weights: with_gradient(weights)[0])
    mean.defvjp(with_gradient, lambda gradient, scale: (optax.tree.scale(scale, gradient),))
    return mean(weights)
