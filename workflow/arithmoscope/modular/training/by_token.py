"""The logits of the paper's architectures on a full batch, which holds each token many times over.

Whatever depends on one token alone is computed once for each of the n tokens, and then gathered.
"""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from arithmoscope.modular.models.attention import Transformer
from arithmoscope.modular.models.layers import ACTIVATIONS, Layered, run_layers
from arithmoscope.modular.models.mlp import MLP
from arithmoscope.modular.models.network import embedding_tables

Tokens = Int[Array, " batch"]


def mlp_logits(network: MLP, a: Tokens, b: Tokens) -> Float[Array, "batch classes"]:
    first = network.hidden[0]
    e_a, e_b = embedding_tables(network)
    w_a, w_b = jnp.split(first.weight, 2) if network.concatenate else (first.weight, first.weight)
    return network.output(_last_layer(network, (e_a @ w_a + first.bias)[a] + (e_b @ w_b)[b]))


def transformer_logits(network: Transformer, a: Tokens, b: Tokens) -> Float[Array, "batch classes"]:
    attention = network.attention
    tables = [jnp.atleast_2d(x) for x in network.stream(*embedding_tables(network))]
    tokens = [a, b, jnp.zeros(1, a.dtype)][: len(tables)]

    def by_head(table: Array, weight: Array) -> Float[Array, "token head width"]:
        return (table @ weight).reshape(len(table), attention.heads, -1)

    weights = [jnp.ones((1, 1))] * len(tables)
    if attention.query is not None and attention.key is not None:
        query = by_head(tables[-1], attention.query)  # only the last position's is ever read
        scores = [
            jnp.einsum("qhw,khw->qkh", query, by_head(table, attention.key))[tokens[-1], token]
            for table, token in zip(tables, tokens, strict=True)
        ]
        softmax = jax.nn.softmax(jnp.stack(jnp.broadcast_arrays(*scores)) * query.shape[-1] ** -0.5, axis=0)
        weights = [*attention.rate * softmax + (1 - attention.rate)]
    first, *others = (
        weight[..., None] * by_head(table, attention.value)[token]
        for weight, table, token in zip(weights, tables, tokens, strict=True)
    )
    read, last = sum(others, first).reshape(len(a), -1), tables[-1]

    def through(weight: Array) -> Array:
        """The stream after attention, times a matrix. Two matrices meet before the batch meets them."""
        return read @ (attention.output @ weight) + (last @ weight)[tokens[-1]]

    post = _last_layer(network, through(network.hidden[0].weight) + network.hidden[0].bias)
    bias = jnp.broadcast_to(network.output.bias, last.shape[1]) @ network.unembedding
    return post @ (network.output.weight @ network.unembedding) + through(network.unembedding) + bias


def _last_layer(network: Layered, first: Float[Array, "batch neuron"]) -> Float[Array, "batch neuron"]:
    """Give the last hidden layer's activations, from the first one's pre-activations."""
    post = ACTIVATIONS[network.activation](first)
    return (post, *run_layers(network.hidden[1:], post, network.activation)[1])[-1]
