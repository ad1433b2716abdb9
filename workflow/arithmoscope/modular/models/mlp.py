"""MLP-Add and MLP-Concat (Section 3)."""

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.modular.models.layers import Dense, Layered, dense_layers, normal, second_table
from arithmoscope.modular.models.network import Embedding, Token
from arithmoscope.modular.settings.model import ModelSettings


class MLP(Layered):
    """ReLU layers on E_a + E_b, or on E_a ⊕ E_b. Without an embedding, the tokens are one-hot."""

    embedding: Float[Array, "token embedding"] | None
    embedding_b: Float[Array, "token embedding"] | None
    hidden: tuple[Dense, ...]
    output: Dense
    modulus: int = eqx.field(static=True)
    concatenate: bool = eqx.field(static=True)

    def __init__(self, settings: ModelSettings, key: PRNGKeyArray) -> None:
        embedding_key, layers_key = jax.random.split(key)
        self.modulus = settings.modulus
        self.concatenate = settings.kind == "mlp_concat"
        width = self.modulus if settings.one_hot else settings.embedding_width
        self.embedding = None if settings.one_hot else normal(embedding_key, (self.modulus, width), width)
        self.embedding_b = second_table(settings, embedding_key)
        inputs = 2 * width if self.concatenate else width
        layers = dense_layers(
            layers_key, [inputs, *[settings.hidden_width] * settings.depth, self.modulus], settings.biases
        )
        self.hidden = layers[:-1]
        self.output = layers[-1]

    def embed(self, a: Token, b: Token) -> tuple[Embedding, Embedding]:
        table = jnp.eye(self.modulus) if self.embedding is None else self.embedding
        table_b = table if self.embedding_b is None else self.embedding_b
        return table[a], table_b[b]

    def join(self, e_a: Embedding, e_b: Embedding) -> Float[Array, " joined"]:
        return jnp.concatenate([e_a, e_b]) if self.concatenate else e_a + e_b

    def unembed(self, joined: Float[Array, " joined"], output: Array) -> Float[Array, " classes"]:
        return output

    def readout(self) -> Float[Array, "neuron classes"]:
        return self.output.weight
