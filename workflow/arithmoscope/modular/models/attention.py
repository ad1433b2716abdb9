"""Attention 0.0 and Attention 1.0 (Section 3), and every rate between them."""

from collections.abc import Sequence

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.modular.models.layers import Dense, Layered, dense_layers, normal, second_table
from arithmoscope.modular.models.network import Embedding, Token
from arithmoscope.modular.settings.model import ModelSettings

# By depth. At full scale Attention 0.0 memorises, and its faint penalty does not undo that before the cap.
# Two layers at a tenth leave learned attention to do the task alone, while the penalty kills them.
LATER_LAYERS_SCALE = {1: 1.0, 2: 0.1, 3: 0.5}


class Attention(eqx.Module):
    """Unmasked attention with weights ρ·softmax(q·k/√d) + (1 − ρ). At ρ = 0 it has no queries or keys."""

    query: Float[Array, "embedding inner"] | None
    key: Float[Array, "embedding inner"] | None
    value: Float[Array, "embedding inner"]
    output: Float[Array, "inner embedding"]
    heads: int = eqx.field(static=True)
    rate: float = eqx.field(static=True)
    query_bias: Float[Array, " inner"] | None = None

    def __call__(self, x: Embedding, stream: Sequence[Embedding]) -> Embedding:
        """What the position that holds `x` reads from the whole stream.

        The few positions are a list, as XLA's gradient of a sum along so short an axis is very slow.
        """
        if self.query is None or self.key is None:
            return sum(stream[1:], stream[0]) @ self.value @ self.output
        query = self._heads(x @ self.query if self.query_bias is None else x @ self.query + self.query_bias)
        # Softmax ignores a common offset, so scores relative to the last position's need one key fewer.
        scores = [(self._heads((y - stream[-1]) @ self.key) * query).sum(axis=-1) for y in stream[:-1]]
        softmax = jax.nn.softmax(
            jnp.stack([*scores, jnp.zeros(self.heads)]) * query.shape[-1] ** -0.5, axis=0
        )
        weights = self.rate * softmax + (1 - self.rate)
        read = [w[:, None] * self._heads(y @ self.value) for w, y in zip(weights, stream, strict=True)]
        return sum(read[1:], read[0]).ravel() @ self.output

    def _heads(self, inner: Float[Array, " inner"]) -> Float[Array, "head width"]:
        return inner.reshape(self.heads, -1)


class Transformer(Layered):
    """One attention block, then ReLU layers, each added to the stream, which is read at its last token."""

    embedding: Float[Array, "token embedding"]
    embedding_b: Float[Array, "token embedding"] | None
    equals_sign: Embedding | None
    positions: Float[Array, "position embedding"]
    attention: Attention
    hidden: tuple[Dense, ...]
    output: Dense
    unembedding: Float[Array, "embedding classes"]
    modulus: int = eqx.field(static=True)

    def __init__(self, settings: ModelSettings, key: PRNGKeyArray) -> None:
        keys = jax.random.split(key, 5)
        n = settings.modulus
        width = settings.embedding_width
        rate = settings.attention_rate
        self.modulus = n
        self.embedding = normal(keys[0], (n, width), width)
        self.embedding_b = second_table(settings, keys[0])
        self.equals_sign = (
            normal(jax.random.fold_in(keys[0], 2), (width,), width) if settings.equals_token else None
        )
        self.positions = normal(keys[1], (3 if settings.equals_token else 2, width), width)
        q, k, v, o = normal(keys[2], (4, width, width), width)
        self.attention = Attention(q if rate else None, k if rate else None, v, o, settings.heads, rate)
        layers = dense_layers(
            keys[3], [width, *[settings.hidden_width] * settings.depth, width], settings.biases
        )
        scale = settings.later_layers_scale or LATER_LAYERS_SCALE[settings.depth]
        later = (Dense(layer.weight * scale, layer.bias) for layer in layers[1:-1])
        self.hidden = (layers[0], *later)
        self.output = layers[-1]
        self.unembedding = normal(keys[4], (width, n), width)

    def embed(self, a: Token, b: Token) -> tuple[Embedding, Embedding]:
        table_b = self.embedding if self.embedding_b is None else self.embedding_b
        return self.embedding[a], table_b[b]

    def stream(self, e_a: Array, e_b: Array) -> list[Array]:
        """Each position before attention: those of a, of b and of any equals sign."""
        tokens = [e_a, e_b] if self.equals_sign is None else [e_a, e_b, self.equals_sign]
        return [token + self.positions[index] for index, token in enumerate(tokens)]

    def join(self, e_a: Embedding, e_b: Embedding) -> Float[Array, " joined"]:
        stream = self.stream(e_a, e_b)
        return stream[-1] + self.attention(stream[-1], stream)

    def unembed(self, joined: Float[Array, " joined"], output: Array) -> Float[Array, " classes"]:
        return (joined + output) @ self.unembedding

    def readout(self) -> Float[Array, "neuron classes"]:
        return jnp.matmul(self.output.weight, self.unembedding, precision="highest")
