"""The parts that the architectures share."""

from collections.abc import Sequence

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray


def normal(key: PRNGKeyArray, shape: tuple[int, ...], fan_in: int) -> Array:
    """LeCun's initialisation: normal, with variance 1 / fan_in."""
    return jax.random.normal(key, shape) * fan_in**-0.5


class Dense(eqx.Module):
    """An affine map of the last axis."""

    weight: Float[Array, "inputs outputs"]
    bias: Float[Array, " outputs"]

    def __call__(self, x: Float[Array, "*batch inputs"]) -> Float[Array, "*batch outputs"]:
        return x @ self.weight + self.bias


def dense_layers(key: PRNGKeyArray, widths: Sequence[int]) -> tuple[Dense, ...]:
    """Fresh layers from each width to the next, with zero biases."""
    keys = jax.random.split(key, len(widths) - 1)
    return tuple(
        Dense(normal(k, (inputs, outputs), inputs), jnp.zeros(outputs))
        for k, inputs, outputs in zip(keys, widths[:-1], widths[1:], strict=True)
    )


def relu_layers(layers: Sequence[Dense], x: Array) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """Each layer's activations before its ReLU, and after."""
    pre, post = [], [x]
    for layer in layers:
        pre.append(layer(post[-1]))
        post.append(jax.nn.relu(pre[-1]))
    return tuple(pre), tuple(post[1:])
