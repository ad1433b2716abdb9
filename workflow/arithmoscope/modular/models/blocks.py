"""A transformer of several blocks, as Zhong et al.'s checkpoints hold one."""

import equinox as eqx
import jax.numpy as jnp
from jaxtyping import Array, Float

from arithmoscope.modular.models.attention import Attention
from arithmoscope.modular.models.layers import ACTIVATIONS, Dense, Norm
from arithmoscope.modular.models.network import Activations, Embedding, Network, Token


class TwoTables(Network):
    """A network that looks a and b up in a table each. The two may hold the same numbers."""

    table_a: Float[Array, "token embedding"]
    table_b: Float[Array, "token embedding"]
    unembedding: Float[Array, "width classes"]
    modulus: int = eqx.field(static=True)

    def embed(self, a: Token, b: Token) -> tuple[Embedding, Embedding]:
        return self.table_a[a], self.table_b[b]


class Block(eqx.Module):
    """The weights of one block: attention, an MLP, and any norm for each."""

    attention: Attention
    hidden: Dense
    output: Dense
    norms: tuple[Norm, Norm] | None = None


class BlockTransformer(TwoTables):
    """Blocks of unmasked attention and an MLP. A layer is a block's neurons at the last position.

    `tokens` has `a`, `b` or a fixed token's embedding for each position.
    """

    tokens: tuple[str | Embedding, ...]
    positions: Float[Array, "position embedding"]
    blocks: tuple[Block, ...]
    activation: str = eqx.field(static=True)

    def forward(self, e_a: Embedding, e_b: Embedding) -> Activations:
        tokens = [{"a": e_a, "b": e_b}[token] if isinstance(token, str) else token for token in self.tokens]
        stream = [token + position for token, position in zip(tokens, self.positions, strict=True)]
        pre, post = [], []
        for block in self.blocks:
            # Only the last position's result is used, and the compiler drops whatever does not lead to it.
            attended = [x + block.attention(x, stream) for x in stream]
            before = [block.hidden(x) for x in attended]
            after = [ACTIVATIONS[self.activation](x) for x in before]
            stream = [x + block.output(y) for x, y in zip(attended, after, strict=True)]
            pre.append(before[-1])
            post.append(after[-1])
        return Activations(tuple(pre), tuple(post), stream[-1] @ self.unembedding)

    def readout(self) -> Float[Array, "neuron classes"]:
        return jnp.matmul(self.blocks[-1].output.weight, self.unembedding, precision="highest")
