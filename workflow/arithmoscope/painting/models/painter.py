"""The whole network (Figure 1), and the variants of Table 1."""

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int, PRNGKeyArray, Real

from arithmoscope.errors import UserError
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.data.task import OPERATORS
from arithmoscope.painting.models.decoder import Decoder
from arithmoscope.painting.models.encoder import Encoder
from arithmoscope.painting.models.heads import Heads
from arithmoscope.painting.models.layers import initial_weights
from arithmoscope.painting.models.trunk import Trunk
from arithmoscope.painting.settings.model import PainterSettings


class Painter(eqx.Module):
    """Three images in, one image out. Only v3 has a `decoder`, and only v1 a table of `operators`."""

    encoder: Encoder
    operators: Float[Array, "4 width"] | None
    trunk: Trunk
    decoder: Decoder | None
    heads: Heads
    settings: PainterSettings = eqx.field(static=True)

    def __init__(self, settings: PainterSettings, key: PRNGKeyArray) -> None:
        keys = jax.random.split(key, 5)
        told = settings.variant == "v1"
        paints = settings.variant == "v3"
        width = settings.operator_embedding if told else settings.embedding
        self.encoder = Encoder(settings.encoder_channels, settings.embedding, keys[0])
        self.operators = initial_weights(keys[1], (len(OPERATORS), width), width) if told else None
        fused = 2 * settings.operand_digits * settings.embedding + width
        units = settings.trunk_width
        self.trunk = Trunk(fused, units, settings.depth, keys[2], settings.trunk)
        slots = Problem.of(settings).slots
        self.decoder = Decoder(units, settings.decoder_channels, keys[3], slots) if paints else None
        self.heads = Heads(settings, keys[4])
        self.settings = settings

    def __call__(self, *images: Real[Array, "28 28"]) -> Float[Array, "28 84"]:
        """The painted answer to `a op b`, given the image of each symbol from left to right."""
        return decoder_of(self)(self.trunk(jnp.concatenate([self.encoder(image) for image in images])))

    def fuse(
        self,
        embeddings: Float[Array, "images embedding"],
        rows: Int[Array, "n written"],
        op: Int[Array, " n"],
    ) -> Float[Array, "n fused"]:
        """The trunk's input for triples whose images are `rows` of `embeddings`. Only v1 looks at `op`."""
        parts = [embeddings[column] for column in rows.T]
        if self.operators is not None:
            parts[1] = self.operators[op]
        return jnp.concatenate(parts, axis=1)


def decoder_of(model: Painter) -> Decoder:
    """The decoder of a model that must have one."""
    if model.decoder is None:
        raise UserError(f"A {model.settings.variant} model does not paint: only v3 has a decoder.")
    return model.decoder
