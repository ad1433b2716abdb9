"""The parts that the architectures share."""

import abc
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeGuard

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from arithmoscope.modular.models.network import Activations, Embedding, Network

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": jax.nn.relu,
    "gelu": partial(jax.nn.gelu, approximate=False),
    "gelu_new": jax.nn.gelu,  # the approximation by tanh
    "silu": jax.nn.silu,
    "tanh": jnp.tanh,
    "square": jnp.square,
}


class Dense(eqx.Module):
    """An affine map of the last axis. A layer without a bias holds the number 0, which is not a weight."""

    weight: Float[Array, "inputs outputs"]
    bias: Float[Array, " outputs"] | float

    def __call__(self, x: Float[Array, "*batch inputs"]) -> Float[Array, "*batch outputs"]:
        return x @ self.weight + self.bias


class Norm(eqx.Module):
    """A layer norm or, without a bias, an RMS norm."""

    scale: Embedding
    bias: Embedding | None

    @classmethod
    def fresh(cls, width: int) -> "Norm":
        return cls(jnp.ones(width), jnp.zeros(width))

    def __call__(self, x: Embedding) -> Embedding:
        if self.bias is not None:
            x = x - x.mean()
        scaled = x * jax.lax.rsqrt(jnp.square(x).mean() + 1e-5) * self.scale
        return scaled if self.bias is None else scaled + self.bias

    def after(self, matrix: Float[Array, "inputs width"]) -> Float[Array, "inputs width"]:
        """A matrix and then this norm, but for the bias and the division by each example's size."""
        if self.bias is not None:
            matrix = matrix - matrix.mean(axis=-1, keepdims=True)
        return matrix * self.scale


def run_layers(
    layers: Sequence[Callable[[Array], Array]], x: Array, activation: str
) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """Give each layer's values before its nonlinearity, and after."""
    pre, post = [], [x]
    for layer in layers:
        pre.append(layer(post[-1]))
        post.append(ACTIVATIONS[activation](pre[-1]))
    return tuple(pre), tuple(post[1:])


class Layered(Network):
    """A network that joins its embeddings into one vector, and sends that through dense layers.

    Training and gradient symmetricity have faster paths for this form. They replace `forward`, so a subclass
    that changes it gets the general ones.
    """

    hidden: eqx.AbstractVar[tuple[Dense, ...]]
    output: eqx.AbstractVar[Dense]
    activation: eqx.AbstractVar[str]

    @abc.abstractmethod
    def join(self, e_a: Embedding, e_b: Embedding) -> Float[Array, " joined"]:
        """The first hidden layer's input."""

    @abc.abstractmethod
    def unembed(self, joined: Float[Array, " joined"], output: Array) -> Float[Array, " classes"]:
        """The logits, which must be linear in the layers' input and their output."""

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        joined = self.join(e_a, e_b)
        pre, post = run_layers(self.hidden, joined, self.activation)
        return Activations(pre, post, self.unembed(joined, self.output(post[-1])))


def is_layered(network: Network) -> TypeGuard[Layered]:
    """Whether the fast paths compute what this network's own methods do."""
    kind = type(network)
    return kind.forward is Layered.forward and kind.__call__ is Network.__call__
