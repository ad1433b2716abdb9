"""Linear and convolutional layers: LeCun-normal weights, zero biases, channels last."""

import equinox as eqx
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, PRNGKeyArray

CHANNELS_LAST = ("NHWC", "HWIO", "NHWC")


class Linear(eqx.Module):
    """An affine map of the last axis."""

    weight: Float[Array, "inputs outputs"]
    bias: Float[Array, " outputs"]

    def __init__(self, inputs: int, outputs: int, key: PRNGKeyArray) -> None:
        self.weight = jax.nn.initializers.lecun_normal()(key, (inputs, outputs))
        self.bias = jnp.zeros(outputs)

    def __call__(self, x: Float[Array, "... inputs"]) -> Float[Array, "... outputs"]:
        return x @ self.weight + self.bias


class Convolution(eqx.Module):
    """A convolution with SAME padding. Its stride divides the image's sides or, transposed, multiplies them."""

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
        self.weight = jax.nn.initializers.lecun_normal()(key, (side, side, inputs, outputs))
        self.bias = jnp.zeros(outputs)
        self.stride = stride
        self.transposed = transposed

    def __call__(self, x: Float[Array, "h w inputs"]) -> Float[Array, "H W outputs"]:
        convolve = jax.lax.conv_transpose if self.transposed else jax.lax.conv_general_dilated
        strides = (self.stride, self.stride)
        return convolve(x[None], self.weight, strides, "SAME", dimension_numbers=CHANNELS_LAST)[0] + self.bias
