"""Linear and convolutional layers: LeCun-normal weights, zero biases, channels last."""

import equinox as eqx
import jax
import numpy as np
from jaxtyping import Array, Float, PRNGKeyArray

from arithmoscope.painting.models.convolution import CHANNELS_LAST, convolve

TRUNCATED_STD = 0.87962566  # of a standard normal cut at ±2


def initial_weights(key: PRNGKeyArray, shape: tuple[int, ...], fan: float) -> Float[Array, "..."]:
    """Normal, cut at two deviations, with variance 1 / fan: what JAX's LeCun and Xavier initialisers draw.

    NumPy draws them, as JAX would compile a sampler for each shape, which takes half a minute for a painter.
    """

    def draw(seed: Array) -> np.ndarray:
        rng = np.random.default_rng(np.asarray(seed))
        draws = rng.standard_normal(shape, np.float32)
        while (outside := abs(draws) > 2).any():
            draws[outside] = rng.standard_normal(outside.sum(), np.float32)
        return draws / (TRUNCATED_STD * fan**0.5)

    seed = jax.random.key_data(key)
    if isinstance(seed, jax.core.Tracer):
        return jax.pure_callback(draw, jax.ShapeDtypeStruct(shape, np.float32), seed)
    return jax.device_put(draw(seed))


def constant_array(shape: int | tuple[int, ...], value: float) -> Float[Array, "..."]:
    """`jnp.full`, without its compilation."""
    return jax.device_put(np.full(shape, value, np.float32))


class Linear(eqx.Module):
    """An affine map of the last axis."""

    weight: Float[Array, "inputs outputs"]
    bias: Float[Array, " outputs"]

    def __init__(self, inputs: int, outputs: int, key: PRNGKeyArray) -> None:
        self.weight = initial_weights(key, (inputs, outputs), inputs)
        self.bias = constant_array(outputs, 0)

    def __call__(self, x: Float[Array, "... inputs"]) -> Float[Array, "... outputs"]:
        return x @ self.weight + self.bias


class Convolution(eqx.Module):
    """A convolution with SAME padding. Its stride divides the sides or, transposed, multiplies them."""

    weight: Float[Array, "side side inputs outputs"]
    bias: Float[Array, " outputs"]
    stride: int = eqx.field(static=True)
    transposed: bool = eqx.field(static=True)

    def __init__(
        self,
        side: int,
        inputs: int,
        outputs: int,
        key: PRNGKeyArray,
        stride: int = 1,
        transposed: bool = False,
    ) -> None:
        self.weight = initial_weights(key, (side, side, inputs, outputs), side * side * inputs)
        self.bias = constant_array(outputs, 0)
        self.stride = stride
        self.transposed = transposed

    def __call__(self, x: Float[Array, "h w inputs"]) -> Float[Array, "H W outputs"]:
        apply = jax.lax.conv_transpose if self.transposed else jax.lax.conv_general_dilated
        strides = (self.stride, self.stride)
        return apply(x[None], self.weight, strides, "SAME", dimension_numbers=CHANNELS_LAST)[0] + self.bias

    def batch(self, x: Float[Array, "n h w inputs"]) -> Float[Array, "n H W outputs"]:
        """Convolve many images, with a fast gradient. Not for a transposed convolution."""
        padding = len(self.weight) - self.stride
        return convolve(x, self.weight, (padding // 2, padding - padding // 2), self.stride) + self.bias
