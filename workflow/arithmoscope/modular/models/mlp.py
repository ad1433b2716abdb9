"""MLP-Add and MLP-Concat (Section 3)."""

from collections.abc import Callable

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.modular.models.initial_weights import InitialWeights
from arithmoscope.modular.models.layers import Dense, Layered, Norm, run_layers
from arithmoscope.modular.models.network import Activations, Embedding, Token
from arithmoscope.modular.settings.model import ModelSettings


class MLP(Layered):
    """Dense layers on E_a + E_b, or on E_a ⊕ E_b. Without an embedding, the tokens are one-hot."""

    embedding: Float[Array, "token embedding"] | None
    embedding_b: Float[Array, "token embedding"] | None
    hidden: tuple[Dense, ...]
    output: Dense
    modulus: int = eqx.field(static=True)
    concatenate: bool = eqx.field(static=True)
    activation: str = eqx.field(static=True)

    def __init__(self, settings: ModelSettings, key: PRNGKeyArray) -> None:
        embedding_key, layers_key = jax.random.split(key)
        initial = InitialWeights(settings)
        self.modulus = n = settings.modulus
        self.concatenate = settings.kind == "mlp_concat"
        self.activation = settings.activation
        self.embedding = None if settings.one_hot else initial.table(embedding_key, n)
        self.embedding_b = initial.table_of_b(embedding_key)
        width = n if settings.one_hot else settings.embedding_width
        inputs = 2 * width if self.concatenate else width
        widths = [inputs, *[settings.hidden_width] * settings.depth, n]
        layers = initial.layers(layers_key, widths, to_classes=True)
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


class NormedMLP(MLP):
    """An MLP with a layer norm between each hidden layer's weights and its nonlinearity."""

    norms: tuple[Norm, ...]

    def __init__(self, settings: ModelSettings, key: PRNGKeyArray) -> None:
        super().__init__(settings, key)
        self.norms = tuple(Norm.fresh(settings.hidden_width) for _ in self.hidden)

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        layers = [*map(_then_norm, self.hidden, self.norms)]
        pre, post = run_layers(layers, self.join(e_a, e_b), self.activation)
        return Activations(pre, post, self.output(post[-1]))


def _then_norm(layer: Dense, norm: Norm) -> Callable[[Array], Array]:
    return lambda x: norm(layer(x))
