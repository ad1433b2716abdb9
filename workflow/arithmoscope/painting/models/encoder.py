"""The encoder that digits and operators share (Section 2)."""

import equinox as eqx
import jax
from jaxtyping import Array, Float, PRNGKeyArray, Real

from arithmoscope.devices import on_accelerator
from arithmoscope.painting.models.convolution import gelu, in_cache
from arithmoscope.painting.models.layers import Convolution, Linear

MNIST_MEAN, MNIST_STD = 0.1307, 0.3081


class Encoder(eqx.Module):
    """Four convolutions, a mean over positions and a linear map. Pixels are on the scale 0–255."""

    convolutions: tuple[Convolution, ...]
    linear: Linear

    def __init__(self, channels: int, embedding: int, key: PRNGKeyArray) -> None:
        keys = jax.random.split(key, 5)
        self.convolutions = (
            Convolution(3, 1, channels, keys[0]),
            Convolution(3, channels, channels, keys[1], stride=2),
            Convolution(3, channels, 2 * channels, keys[2]),
            Convolution(3, 2 * channels, 2 * channels, keys[3], stride=2),
        )
        self.linear = Linear(2 * channels, embedding, keys[4])

    def __call__(self, image: Real[Array, "28 28"]) -> Float[Array, " embedding"]:
        x = _standardise(image)
        for convolution in self.convolutions:
            x = jax.nn.gelu(convolution(x))
        return self.linear(x.mean(axis=(0, 1)))

    def batch(self, images: Real[Array, "n 28 28"]) -> Float[Array, "n embedding"]:
        """Embed many images. On a CPU it is faster than `jax.vmap`, above all in its gradient."""
        if on_accelerator():
            return jax.vmap(self)(images)
        return self.linear(in_cache(self._pooled, _standardise(images)))

    def _pooled(self, x: Float[Array, "n 28 28 1"]) -> Float[Array, "n channels"]:
        for convolution in self.convolutions:
            x = gelu(convolution.batch(x))
        return x.mean(axis=(1, 2))


def _standardise(images: Real[Array, "... 28 28"]) -> Float[Array, "... 28 28 1"]:
    return (images[..., None] / 255 - MNIST_MEAN) / MNIST_STD
