"""The parts that the architectures share."""

import abc
from collections.abc import Sequence
from typing import TypeGuard

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.modular.models.network import Activations, Embedding, Network
from arithmoscope.modular.settings.model import ModelSettings


def normal(key: PRNGKeyArray, shape: tuple[int, ...], fan_in: int) -> Array:
    """LeCun's initialisation: normal, with variance 1 / fan_in."""
    return jax.random.normal(key, shape) * fan_in**-0.5


def second_table(settings: ModelSettings, key: PRNGKeyArray) -> Float[Array, "token embedding"] | None:
    """b's own embedding table, if it has one. `key` is that of a's."""
    width = settings.embedding_width
    if not settings.table_per_operand:
        return None
    return normal(jax.random.fold_in(key, 1), (settings.modulus, width), width)


class Dense(eqx.Module):
    """An affine map of the last axis. A layer without a bias holds the number 0, which is not a weight."""

    weight: Float[Array, "inputs outputs"]
    bias: Float[Array, " outputs"] | float

    def __call__(self, x: Float[Array, "*batch inputs"]) -> Float[Array, "*batch outputs"]:
        return x @ self.weight + self.bias


def dense_layers(key: PRNGKeyArray, widths: Sequence[int], biases: bool = True) -> tuple[Dense, ...]:
    """Fresh layers from each width to the next, with zero biases."""
    keys = jax.random.split(key, len(widths) - 1)
    return tuple(
        Dense(normal(k, (inputs, outputs), inputs), jnp.zeros(outputs) if biases else 0.0)
        for k, inputs, outputs in zip(keys, widths[:-1], widths[1:], strict=True)
    )


def relu_layers(layers: Sequence[Dense], x: Array) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """Each layer's activations before its ReLU, and after."""
    pre, post = [], [x]
    for layer in layers:
        pre.append(layer(post[-1]))
        post.append(jax.nn.relu(pre[-1]))
    return tuple(pre), tuple(post[1:])


class Layered(Network):
    """A network that joins its embeddings into one vector, and sends that through ReLU layers.

    Training and gradient symmetricity have faster paths for this form. They replace `forward`, so a subclass
    that changes it gets the general ones.
    """

    hidden: eqx.AbstractVar[tuple[Dense, ...]]
    output: eqx.AbstractVar[Dense]

    @abc.abstractmethod
    def join(self, e_a: Embedding, e_b: Embedding) -> Float[Array, " joined"]:
        """The first hidden layer's input."""

    @abc.abstractmethod
    def unembed(self, joined: Float[Array, " joined"], output: Array) -> Float[Array, " classes"]:
        """The logits, which must be linear in the layers' input and their output."""

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        joined = self.join(e_a, e_b)
        pre, post = relu_layers(self.hidden, joined)
        return Activations(pre, post, self.unembed(joined, self.output(post[-1])))


def is_layered(network: Network) -> TypeGuard[Layered]:
    """Whether the fast paths compute what this network's own methods do."""
    kind = type(network)
    return kind.forward is Layered.forward and kind.__call__ is Network.__call__
