"""What every modular network offers to training and to the instruments."""

import abc
from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree
from jaxtyping import Array, Float, Int

Token = Int[Array, ""]
Embedding = Float[Array, " embedding"]


class Activations(NamedTuple):
    """One example's hidden layers, first to last, before and after the nonlinearity, and its logits."""

    pre: tuple[Float[Array, " neuron"], ...]
    post: tuple[Float[Array, " neuron"], ...]
    logits: Float[Array, " classes"]


class Network(eqx.Module):
    """A network for a task modulo n, written for one example. Its floating-point arrays are its weights."""

    modulus: eqx.AbstractVar[int]

    @abc.abstractmethod
    def embed(self, a: Token, b: Token) -> tuple[Embedding, Embedding]:
        """The token embeddings E_a and E_b, without positions. Each depends on its own token alone."""

    @abc.abstractmethod
    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        """Everything after the embedding."""

    @abc.abstractmethod
    def readout(self) -> Float[Array, "neuron classes"]:
        """What one unit of each last-layer neuron's activation adds to the logits."""

    def __call__(self, a: Token, b: Token) -> Float[Array, " classes"]:
        return self.forward(*self.embed(a, b)).logits


class Grid(NamedTuple):
    """A network's response to every pair. `embeddings` holds the tables of a and of b, often the same."""

    pre: tuple[Float[np.ndarray, "a b neuron"], ...]
    post: tuple[Float[np.ndarray, "a b neuron"], ...]
    logits: Float[np.ndarray, "a b classes"]
    embeddings: tuple[Float[np.ndarray, "token embedding"], Float[np.ndarray, "token embedding"]]


def flat_weights(network: Network) -> Float[Array, " weight"]:
    """All the network's weights in one row."""
    return ravel_pytree(eqx.filter(network, eqx.is_inexact_array))[0]


def scaled(network: Network, factor: float) -> Network:
    """The network with all its weights multiplied."""
    if factor == 1:
        return network
    return jax.tree.map(lambda leaf: leaf * factor if eqx.is_inexact_array(leaf) else leaf, network)


def with_weights(network: Network, flat: Float[np.ndarray, " weight"]) -> Network:
    """A network like this one, with the weights that `flat_weights` gave of another."""
    weights, rest = eqx.partition(network, eqx.is_inexact_array)
    _, unravel = ravel_pytree(weights)
    return eqx.combine(unravel(jnp.asarray(flat)), rest)


def embedding_tables(network: Network) -> tuple[Float[Array, "a embedding"], Float[Array, "b embedding"]]:
    """E_a for every a, and E_b for every b."""
    tokens = jnp.arange(network.modulus)
    return jax.vmap(network.embed)(tokens, tokens)


def grid_activations(network: Network) -> Activations:
    """The activations of all n² pairs, each as `[a, b, ...]`, for use inside a compiled function."""
    n = network.modulus
    flat = jax.vmap(lambda pair: network.forward(*network.embed(pair // n, pair % n)))(jnp.arange(n * n))
    return jax.tree.map(lambda x: x.reshape(n, n, -1), flat)


@eqx.filter_jit
def _respond(network: Network) -> tuple[Activations, tuple[Array, Array]]:
    return grid_activations(network), embedding_tables(network)


def on_grid(network: Network) -> Grid:
    """Run the network on all n² pairs. The arrays are read-only."""
    with jax.default_matmul_precision("highest"):  # a GPU would otherwise keep ten bits of each factor
        (pre, post, logits), embeddings = jax.tree.map(np.asarray, _respond(network))
    return Grid(pre, post, logits, embeddings)
