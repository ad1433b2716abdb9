"""Attention 0.0 and Attention 1.0 (Section 3), and every rate between them."""

from collections.abc import Sequence

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.modular.models.initial_weights import InitialWeights
from arithmoscope.modular.models.layers import Dense, Layered, Norm, run_layers
from arithmoscope.modular.models.network import Activations, Embedding, Token
from arithmoscope.modular.settings.model import ModelSettings


class Attention(eqx.Module):
    """Unmasked attention with weights ρ·softmax(q·k/√d) + (1 − ρ). At ρ = 0 it has no queries or keys."""

    query: Float[Array, "embedding inner"] | None
    key: Float[Array, "embedding inner"] | None
    value: Float[Array, "embedding inner"]
    output: Float[Array, "inner embedding"]
    heads: int = eqx.field(static=True)
    rate: float = eqx.field(static=True)

    @classmethod
    def fresh(cls, settings: ModelSettings, key: PRNGKeyArray) -> "Attention":
        width, rate = settings.embedding_width, settings.attention_rate
        q, k, v, o = InitialWeights(settings).matrix(key, 4, width, width)
        return cls(q if rate else None, k if rate else None, v, o, settings.heads, rate)

    def __call__(self, x: Embedding, stream: Sequence[Embedding]) -> Embedding:
        """What the position that holds `x` reads from the whole stream.

        The few positions are a list, as XLA's gradient of a sum along so short an axis is very slow.
        """
        if self.query is None or self.key is None:
            return sum(stream[1:], stream[0]) @ self.value @ self.output
        query = self._heads(x @ self.query)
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
    """One attention block, then dense layers, each added to the stream, which is read at its last token."""

    embedding: Float[Array, "token embedding"]
    embedding_b: Float[Array, "token embedding"] | None
    equals_sign: Embedding | None
    positions: Float[Array, "position embedding"]
    attention: Attention
    hidden: tuple[Dense, ...]
    output: Dense
    unembedding: Float[Array, "embedding classes"]
    modulus: int = eqx.field(static=True)
    activation: str = eqx.field(static=True)

    def __init__(self, settings: ModelSettings, key: PRNGKeyArray) -> None:
        keys = jax.random.split(key, 5)
        initial = InitialWeights(settings)
        width = settings.embedding_width
        self.modulus = settings.modulus
        self.activation = settings.activation
        self.embedding = initial.table(keys[0], self.modulus)
        self.embedding_b = initial.table_of_b(keys[0])
        self.equals_sign = initial.table(jax.random.fold_in(keys[0], 2)) if settings.equals_token else None
        self.positions = initial.table(keys[1], 3 if settings.equals_token else 2)
        self.attention = Attention.fresh(settings, keys[2])
        layers = initial.layers(keys[3], [width, *[settings.hidden_width] * settings.depth, width])
        later = (Dense(layer.weight * settings.later_layers_scale, layer.bias) for layer in layers[1:-1])
        self.hidden = (layers[0], *later)
        self.output = layers[-1]
        self.unembedding = initial.matrix(keys[4], width, self.modulus, to_classes=True)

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


class NormedTransformer(Transformer):
    """The same with a layer norm before the attention, the dense layers and the unembedding, as in GPT-2."""

    norms: tuple[Norm, ...]

    def __init__(self, settings: ModelSettings, key: PRNGKeyArray) -> None:
        super().__init__(settings, key)
        self.norms = tuple(Norm.fresh(settings.embedding_width) for _ in range(3))

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        attention_norm, layers_norm, final_norm = self.norms
        stream = self.stream(e_a, e_b)
        normed = [attention_norm(x) for x in stream]
        joined = stream[-1] + self.attention(normed[-1], normed)
        pre, post = run_layers(self.hidden, layers_norm(joined), self.activation)
        return Activations(pre, post, final_norm(joined + self.output(post[-1])) @ self.unembedding)

    def readout(self) -> Float[Array, "neuron classes"]:
        """What each neuron adds to the logits, up to the factor by which the final norm scales a pair."""
        return jnp.matmul(self.norms[-1].after(self.output.weight), self.unembedding, precision="highest")
