"""The logits of our architectures on a large batch, which holds each token many times over.

Whatever depends on one token alone is computed once for each of the n tokens, and then gathered.
"""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.layers import Dense
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import embedding_tables
from arithmoscope.modular.training.panels import TRAINING_ACTIVATIONS
from arithmoscope.modular.training.products import product

Tokens = Int[Array, " batch"]
Logits = Float[Array, "batch classes"]


class MLPByToken(eqx.Module):
    """An MLP, with what each value of a and of b adds to its first layer."""

    from_a: Float[Array, "token neuron"]
    from_b: Float[Array, "token neuron"]
    later: tuple[Dense, ...]
    activation: str = eqx.field(static=True)
    precision: str = eqx.field(static=True)

    def __init__(self, network: MLP, precision: str) -> None:
        first, *hidden = network.hidden
        w_a, w_b = jnp.split(first.weight, 2) if network.concatenate else (first.weight, first.weight)
        if network.embedding is not None:
            e_a, e_b = embedding_tables(network)
            w_a, w_b = e_a @ w_a, e_b @ w_b
        self.from_a, self.from_b = w_a + first.bias, w_b
        self.later = (*hidden, network.output)
        self.activation, self.precision = network.activation, precision

    def __call__(self, a: Tokens, b: Tokens) -> Logits:
        x = self.from_a[a] + self.from_b[b]
        for layer in self.later:
            x = product(TRAINING_ACTIVATIONS[self.activation](x), layer.weight, self.precision) + layer.bias
        return x


class Upright(NamedTuple):
    """A layer on activations held as `[feature, batch]`, so that its gradient needs no large transpose."""

    weight: Float[Array, "outputs inputs"]
    bias: Float[Array, "#outputs token"]


class TransformerByToken(eqx.Module):
    """A transformer, with each token's scores and values, and with neighbouring matrices multiplied out.

    Each tuple has an entry for each position. Only the last position's query is ever read.
    """

    scores: tuple[Float[Array, "last_token token head"], ...] | None
    values: tuple[Float[Array, "token head width"], ...]
    to_neurons: Upright  # from what the heads read; its bias has a column for each token of the last position
    to_logits: Upright  # the same, along the stream
    later: tuple[Upright, ...]
    rate: float = eqx.field(static=True)
    activation: str = eqx.field(static=True)
    precision: str = eqx.field(static=True)

    def __init__(self, network: Transformer, precision: str) -> None:
        attention, unembedding = network.attention, network.unembedding
        tables = [jnp.atleast_2d(x) for x in network.stream(*embedding_tables(network))]
        last = tables[-1]

        def by_head(table: Array, weight: Array) -> Float[Array, "token head width"]:
            return (table @ weight).reshape(len(table), attention.heads, -1)

        self.scores = None
        if attention.query is not None and attention.key is not None:
            query = by_head(last, attention.query)
            query *= query.shape[-1] ** -0.5
            self.scores = tuple(jnp.einsum("qhw,khw->qkh", query, by_head(t, attention.key)) for t in tables)
        self.values = tuple(by_head(table, attention.value) for table in tables)
        first, *hidden = network.hidden
        along_stream = (last + network.output.bias) @ unembedding
        self.to_neurons = Upright(_joined(attention.output, first.weight), first(last).T)
        self.to_logits = Upright(_joined(attention.output, unembedding), along_stream.T)
        self.later = (
            *(Upright(layer.weight.T, jnp.reshape(layer.bias, (-1, 1))) for layer in hidden),
            Upright(_joined(network.output.weight, unembedding), jnp.zeros((1, 1))),
        )
        self.rate, self.activation, self.precision = attention.rate, network.activation, precision

    def __call__(self, a: Tokens, b: Tokens) -> Logits:
        tokens = [a, b, jnp.zeros(1, a.dtype)][: len(self.values)]
        weights = [jnp.ones((1, 1))] * len(tokens)
        if self.scores is not None:
            scores = [table[tokens[-1], token] for table, token in zip(self.scores, tokens, strict=True)]
            softmax = jax.nn.softmax(jnp.stack(jnp.broadcast_arrays(*scores)), axis=0)
            weights = [*self.rate * softmax + (1 - self.rate)]
        first, *others = (
            weight[..., None] * table[token]
            for weight, table, token in zip(weights, self.values, tokens, strict=True)
        )
        read = sum(others, first).reshape(len(a), -1).T
        x, along_stream = (
            product(layer.weight, read, self.precision) + layer.bias[:, tokens[-1]]
            for layer in (self.to_neurons, self.to_logits)
        )
        for layer in self.later:
            x = product(layer.weight, TRAINING_ACTIVATIONS[self.activation](x), self.precision) + layer.bias
        return (x + along_stream).T


def _joined(first: Array, second: Array) -> Float[Array, "outputs inputs"]:
    """Two matrices as one, so that they meet before the batch meets them."""
    return product(second.T, first.T, "float32")
