"""The architectures of Zhong et al. (2023), "The Clock and the Pizza", which `zhong.load` fills."""

from collections.abc import Callable
from functools import partial

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from arithmoscope.modular.models.attention import Attention
from arithmoscope.modular.models.layers import Dense, relu_layers
from arithmoscope.modular.models.network import Activations, Embedding, Network, Token

NONLINEARITIES: dict[str, Callable[[Array], Array]] = {
    "ReLU": jax.nn.relu,
    "GeLU": partial(jax.nn.gelu, approximate=False),
    "Tanh": jnp.tanh,
}


class TwoTables(Network):
    """A network that looks a and b up in a table each. The two may hold the same numbers."""

    table_a: Float[Array, "token embedding"]
    table_b: Float[Array, "token embedding"]
    unembedding: Float[Array, "width classes"]
    modulus: int = eqx.field(static=True)

    def embed(self, a: Token, b: Token) -> tuple[Embedding, Embedding]:
        return self.table_a[a], self.table_b[b]


class ZhongMLP(TwoTables):
    """Types A, B, C, D and X: ReLU layers, and an unembedding without a bias."""

    hidden: tuple[Dense, ...]
    concatenate: bool = eqx.field(static=True)

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        joined = jnp.concatenate([e_a, e_b]) if self.concatenate else e_a + e_b
        pre, post = relu_layers(self.hidden, joined)
        return Activations(pre, post, post[-1] @ self.unembedding)

    def readout(self) -> Float[Array, "neuron classes"]:
        return self.unembedding


class Block(eqx.Module):
    attention: Attention
    hidden: Dense
    output: Dense


class ZhongTransformer(TwoTables):
    """Blocks of attention and an MLP. Each block's neurons, at the last position, count as one layer."""

    equals_sign: Float[Array, " embedding"] | None
    positions: Float[Array, "position embedding"]
    blocks: tuple[Block, ...]
    nonlinearity: str = eqx.field(static=True)

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        tokens = [e_a, e_b] if self.equals_sign is None else [e_a, e_b, self.equals_sign]
        stream = [token + position for token, position in zip(tokens, self.positions, strict=True)]
        pre, post = [], []
        for block in self.blocks:
            # Only the last position's result is used, and the compiler drops whatever does not lead to it.
            attended = [x + block.attention(x, stream) for x in stream]
            before = [block.hidden(x) for x in attended]
            after = [NONLINEARITIES[self.nonlinearity](x) for x in before]
            stream = [x + block.output(y) for x, y in zip(attended, after, strict=True)]
            pre.append(before[-1])
            post.append(after[-1])
        return Activations(tuple(pre), tuple(post), stream[-1] @ self.unembedding)

    def readout(self) -> Float[Array, "neuron classes"]:
        return jnp.matmul(self.blocks[-1].output.weight, self.unembedding, precision="highest")
