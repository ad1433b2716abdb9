"""The MLPs of Zhong et al. (2023), "The Clock and the Pizza", which `zhong.load` fills."""

import equinox as eqx
import jax.numpy as jnp
from jaxtyping import Array, Float

from arithmoscope.modular.models.blocks import TwoTables
from arithmoscope.modular.models.layers import Dense, run_layers
from arithmoscope.modular.models.network import Activations, Embedding


class ZhongMLP(TwoTables):
    """Types A, B, C, D and X: ReLU layers, and an unembedding without a bias."""

    hidden: tuple[Dense, ...]
    concatenate: bool = eqx.field(static=True)

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        joined = jnp.concatenate([e_a, e_b]) if self.concatenate else e_a + e_b
        pre, post = run_layers(self.hidden, joined, "relu")
        return Activations(pre, post, post[-1] @ self.unembedding)

    def readout(self) -> Float[Array, "neuron classes"]:
        return self.unembedding
