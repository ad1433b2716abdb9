"""The decoder of Power et al. (2022), in which grokking was first seen."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.modular.models.attention import Attention
from arithmoscope.modular.models.blocks import Block
from arithmoscope.modular.models.initial_weights import InitialWeights
from arithmoscope.modular.models.layers import ACTIVATIONS, Norm
from arithmoscope.modular.models.network import Activations, Embedding, Network, Token
from arithmoscope.modular.settings.model import ModelSettings


class Decoder(Network):
    """Causal blocks on the tokens `a op b =`, with sinusoidal positions and any layer norm after each sum.

    Each block's neurons, at the equals sign, count as one layer.
    """

    embedding: Float[Array, "token embedding"]
    embedding_b: Float[Array, "token embedding"] | None
    signs: Float[Array, "2 embedding"]  # the operator and the equals sign
    blocks: tuple[Block, ...]
    unembedding: Float[Array, "embedding classes"]
    modulus: int = eqx.field(static=True)
    activation: str = eqx.field(static=True)

    def __init__(self, settings: ModelSettings, key: PRNGKeyArray) -> None:
        table_key, signs_key, classes_key, *block_keys = jax.random.split(key, 3 + settings.depth)
        initial = InitialWeights(settings)
        self.modulus = settings.modulus
        self.activation = settings.activation
        self.embedding = initial.table(table_key, self.modulus)
        self.embedding_b = initial.table_of_b(table_key)
        self.signs = initial.table(signs_key, 2)
        self.blocks = tuple(_fresh_block(settings, block_key) for block_key in block_keys)
        self.unembedding = initial.matrix(
            classes_key, settings.embedding_width, self.modulus, to_classes=True
        )

    def embed(self, a: Token, b: Token) -> tuple[Embedding, Embedding]:
        table_b = self.embedding if self.embedding_b is None else self.embedding_b
        return self.embedding[a], table_b[b]

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        tokens = [e_a, self.signs[0], e_b, self.signs[1]]
        stream = [token + sinusoid(index, len(e_a)) for index, token in enumerate(tokens)]
        pre, post = [], []
        for block in self.blocks:
            # Only the last position's result is used, and the compiler drops whatever does not lead to it.
            attention_norm, mlp_norm = block.norms or (jnp.asarray, jnp.asarray)
            attended = [
                attention_norm(x + block.attention(x, stream[: at + 1])) for at, x in enumerate(stream)
            ]
            before = [block.hidden(x) for x in attended]
            after = [ACTIVATIONS[self.activation](x) for x in before]
            stream = [mlp_norm(x + block.output(y)) for x, y in zip(attended, after, strict=True)]
            pre.append(before[-1])
            post.append(after[-1])
        return Activations(tuple(pre), tuple(post), stream[-1] @ self.unembedding)

    def readout(self) -> Float[Array, "neuron classes"]:
        """What each neuron adds to the logits, up to the factor by which the last norm scales a pair."""
        last = self.blocks[-1]
        written = last.norms[1].after(last.output.weight) if last.norms else last.output.weight
        return jnp.matmul(written, self.unembedding, precision="highest")


def sinusoid(position: int, width: int) -> Float[np.ndarray, " embedding"]:
    """The fixed encoding of a position, as in Vaswani et al. (2017)."""
    feature = np.arange(width)
    angle = position / 10_000 ** (feature // 2 * 2 / width)
    return np.where(feature % 2, np.cos(angle), np.sin(angle)).astype(np.float32)


def _fresh_block(settings: ModelSettings, key: PRNGKeyArray) -> Block:
    attention_key, layers_key = jax.random.split(key)
    width = settings.embedding_width
    hidden, output = InitialWeights(settings).layers(layers_key, [width, settings.hidden_width, width])
    norms = (Norm.fresh(width), Norm.fresh(width)) if settings.layer_norm else None
    return Block(Attention.fresh(settings, attention_key), hidden, output, norms=norms)
