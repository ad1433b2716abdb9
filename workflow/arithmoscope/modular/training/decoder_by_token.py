"""The decoder's logits on a batch, with no work that cannot reach the last position or is done twice.

In `a op b =`, the first two positions depend on a alone, so they are computed once for each of its n values.
"""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from arithmoscope.modular.models.blocks import Block
from arithmoscope.modular.models.decoder import Decoder, sinusoid
from arithmoscope.modular.models.network import embedding_tables
from arithmoscope.modular.training.panels import TRAINING_ACTIVATIONS
from arithmoscope.modular.training.products import product


class Position(NamedTuple):
    """The distinct values of one position, and each pair's row among them, unless each pair has its own."""

    table: Float[Array, "row width"]
    rows: Int[Array, " batch"] | None

    def for_each_pair(self) -> Float[Array, "#batch width"]:
        return self.table if self.rows is None or len(self.table) == 1 else self.table[self.rows]


class DecoderByToken(eqx.Module):
    network: Decoder
    precision: str = eqx.field(static=True)

    def __call__(self, a: Int[Array, " batch"], b: Int[Array, " batch"]) -> Float[Array, "batch classes"]:
        network = self.network
        table_a, table_b = embedding_tables(network)
        tokens = [table_a, network.signs[:1], table_b, network.signs[1:]]
        stream = [
            Position(table + sinusoid(index, table.shape[1]), rows)
            for index, (table, rows) in enumerate(zip(tokens, (a, a, b, b), strict=True))
        ]
        for depth, block in enumerate(network.blocks, start=1):
            attention = block.attention
            keys = [] if attention.key is None else [self._times(x, attention.key) for x in stream]
            values = [self._times(x, attention.value) for x in stream]
            wanted = range(len(stream)) if depth < len(network.blocks) else [len(stream) - 1]
            stream = [self._after(block, stream[at], keys[: at + 1], values[: at + 1]) for at in wanted]
        return product(stream[-1].table, network.unembedding, self.precision)

    def _times(self, x: Position, weight: Array) -> Position:
        return Position(product(x.table, weight, self.precision), x.rows)

    def _after(self, block: Block, x: Position, keys: list[Position], values: list[Position]) -> Position:
        """One position after a block, given the keys and the values up to its own."""
        attention = block.attention
        depends_on_b = len(values) > 2

        def by_head(position: Position) -> Float[Array, "#row head width"]:
            table = position.for_each_pair() if depends_on_b else position.table
            return table.reshape(len(table), attention.heads, -1)

        weights = [jnp.ones((1, 1))] * len(values)
        if attention.query is not None and len(keys) > 1:
            query = by_head(self._times(x, attention.query))
            scores = jnp.stack(jnp.broadcast_arrays(*((by_head(key) * query).sum(axis=-1) for key in keys)))
            softmax = jax.nn.softmax(scores * query.shape[-1] ** -0.5, axis=0)
            weights = [*attention.rate * softmax + (1 - attention.rate)]
        first, *others = (w[..., None] * by_head(value) for w, value in zip(weights, values, strict=True))
        read = sum(others, first).reshape(-1, len(attention.output))

        attention_norm, mlp_norm = map(jax.vmap, block.norms or (jnp.asarray, jnp.asarray))
        before = x.for_each_pair() if depends_on_b else x.table
        attended = attention_norm(before + product(read, attention.output, self.precision))
        pre = product(attended, block.hidden.weight, self.precision) + block.hidden.bias
        post = TRAINING_ACTIVATIONS[self.network.activation](pre)
        after = mlp_norm(attended + product(post, block.output.weight, self.precision) + block.output.bias)
        return Position(after, None if depends_on_b else x.rows)
