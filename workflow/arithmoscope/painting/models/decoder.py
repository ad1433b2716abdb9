"""The decoder, which paints a trunk vector as [sign | tens | units] (Section 2)."""

import equinox as eqx
import jax
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.devices import on_accelerator
from arithmoscope.painting.data.task import SIDE, SLOTS
from arithmoscope.painting.models.convolution import (
    convolve_blocks,
    from_blocks,
    gelu,
    in_cache,
    upsample_to_blocks,
)
from arithmoscope.painting.models.layers import Convolution, Linear


class Decoder(eqx.Module):
    """A linear map to 7×7 cells a slot, then two stages that double the sides. Paints on the scale 0–1."""

    linear: Linear
    convolutions: tuple[Convolution, ...]
    grid: tuple[int, int] = eqx.field(static=True)

    def __init__(self, inputs: int, channels: int, key: PRNGKeyArray, slots: int = len(SLOTS)) -> None:
        keys = jax.random.split(key, 5)
        self.grid = (SIDE // 4, slots * SIDE // 4)
        self.linear = Linear(inputs, self.grid[0] * self.grid[1] * channels, keys[0])
        self.convolutions = (
            Convolution(4, channels, channels, keys[1], stride=2, transposed=True),
            Convolution(3, channels, channels, keys[2]),
            Convolution(4, channels, channels // 2, keys[3], stride=2, transposed=True),
            Convolution(3, channels // 2, 1, keys[4]),
        )

    def logits(self, t: Float[Array, " units"]) -> Float[Array, "28 84"]:
        x = self.linear(t).reshape(*self.grid, -1)
        for convolution in self.convolutions[:-1]:
            x = jax.nn.gelu(convolution(x))
        return self.convolutions[-1](x)[..., 0]

    def __call__(self, t: Float[Array, " units"]) -> Float[Array, "28 84"]:
        return jax.nn.sigmoid(self.logits(t))

    def batch_logits(self, t: Float[Array, "n units"]) -> Float[Array, "n 28 84"]:
        """`logits` for many vectors, on a CPU faster than `jax.vmap`. It has no forward-mode derivative."""
        if on_accelerator():
            return jax.vmap(self.logits)(t)
        return in_cache(self._upsampled, self.linear(t).reshape(len(t), *self.grid, -1))

    def _upsampled(self, x: Float[Array, "n 7 21 channels"]) -> Float[Array, "n 28 84"]:
        first, second, third, last = self.convolutions
        x = from_blocks(gelu(upsample_to_blocks(x, first.weight, first.bias)))[:, 1:-1, 1:-1]
        x = gelu(second.batch(x))
        return convolve_blocks(gelu(upsample_to_blocks(x, third.weight, third.bias)), last.weight) + last.bias

    def batch(self, t: Float[Array, "n units"]) -> Float[Array, "n 28 84"]:
        """Paint many trunk vectors."""
        return jax.nn.sigmoid(self.batch_logits(t))
