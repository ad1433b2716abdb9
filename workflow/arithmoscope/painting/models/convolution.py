"""Convolutions of batches, channels last, in the forms that XLA runs fast on a CPU.

XLA's forward convolution runs near the processor's peak. The weight gradient that JAX derives runs at a
third of that and, inside a loop, at a fiftieth, so `convolve` states both gradients as forward convolutions.
"""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

CHANNELS_LAST = ("NHWC", "HWIO", "NHWC")
CACHED_ROWS = 8

Padding = tuple[int, int]


def _correlate(x: Array, kernel: Array, padding: Padding, stride: int = 1, holes: Padding = (1, 1)) -> Array:
    """XLA's own convolution. `holes` are the dilations of the image and of the kernel."""
    return jax.lax.conv_general_dilated(
        x, kernel, (stride,) * 2, (padding,) * 2, (holes[0],) * 2, (holes[1],) * 2, CHANNELS_LAST
    )


@partial(jax.custom_vjp, nondiff_argnums=(2, 3))
def convolve(
    x: Float[Array, "n h w inputs"], kernel: Float[Array, "k k inputs outputs"], padding: Padding, stride: int
) -> Float[Array, "n H W outputs"]:
    """A convolution whose gradients are forward convolutions too.

    `padding` is the zeros before and after each side. The last window must end where the padding does.
    """
    return _correlate(x, kernel, padding, stride)


def _forward(x: Array, kernel: Array, padding: Padding, stride: int) -> tuple[Array, tuple[Array, Array]]:
    return _correlate(x, kernel, padding, stride), (x, kernel)


def _backward(padding: Padding, stride: int, saved: tuple[Array, Array], g: Array) -> tuple[Array, Array]:
    x, kernel = saved
    full = (len(kernel) - 1 - padding[0], len(kernel) - 1 - padding[1])
    x_gradient = _correlate(g, kernel[::-1, ::-1].swapaxes(2, 3), full, holes=(stride, 1))
    # The batch plays the part of the channels, and g that of the kernel.
    kernel_gradient = _correlate(x.swapaxes(0, 3), g.transpose(1, 2, 0, 3), padding, holes=(1, stride))
    return x_gradient, kernel_gradient.transpose(1, 2, 0, 3)


convolve.defvjp(_forward, _backward)

# Recomputing it from its input is cheaper than storing the terms of its derivative.
gelu = jax.checkpoint(jax.nn.gelu)


def in_cache(function: Callable[[Array], Array], rows: Array) -> Array:
    """`function(rows)`, for a function that treats each row alone. It takes a few rows at a time."""
    if len(rows) <= CACHED_ROWS:
        return function(rows)
    padded = jnp.pad(rows, [(0, -len(rows) % CACHED_ROWS)] + [(0, 0)] * (rows.ndim - 1))
    pieces = jax.lax.map(function, padded.reshape(-1, CACHED_ROWS, *rows.shape[1:]))
    return pieces.reshape(-1, *pieces.shape[2:])[: len(rows)]


def upsample_to_blocks(
    x: Float[Array, "n h w inputs"],
    kernel: Float[Array, "4 4 inputs outputs"],
    bias: Float[Array, " outputs"],
) -> Float[Array, "n h+1 w+1 4*outputs"]:
    """A transposed 4×4 convolution of stride 2, as a 2×2 convolution that multiplies no inserted zeros.

    Block (i, j) holds the pixels of rows 2i − 1 and 2i and columns 2j − 1 and 2j, which read the same four
    inputs. The blocks overhang the image by one pixel on each side.
    """
    inputs, outputs = kernel.shape[2:]
    phases = kernel.reshape(2, 2, 2, 2, inputs, outputs)[:, ::-1, :, ::-1].transpose(0, 2, 4, 1, 3, 5)
    # `jnp.tile` would be fused into the loop that adds the bias, and keep that loop from being vectorised.
    tiled = bias @ np.tile(np.eye(outputs, dtype=np.float32), 4)
    return _overhanging(x, phases.reshape(2, 2, inputs, 4 * outputs)) + tiled


@jax.custom_vjp
def _overhanging(x: Array, kernel: Array) -> Array:
    """A 2×2 convolution that pads both ends. As convolutions, its gradients would miss XLA's fast path."""
    return _correlate(x, kernel, (1, 1))


def _overhanging_by_patches(x: Array, kernel: Array) -> Array:
    shifted = [jnp.pad(x, ((0, 0), (1 - i, i), (1 - j, j), (0, 0))) for i, j in np.ndindex(2, 2)]
    return jnp.concatenate(shifted, axis=3) @ kernel.reshape(-1, kernel.shape[3])


_overhanging.defvjp(
    lambda x, kernel: (_overhanging(x, kernel), (x, kernel)),
    lambda saved, g: jax.vjp(_overhanging_by_patches, *saved)[1](g),
)


def from_blocks(blocks: Float[Array, "n h w 4*channels"]) -> Float[Array, "n 2*h 2*w channels"]:
    """Lay each 2×2 block out as four pixels."""
    n, h, w, _ = blocks.shape
    return blocks.reshape(n, h, w, 2, 2, -1).swapaxes(2, 3).reshape(n, 2 * h, 2 * w, -1)


def convolve_blocks(
    blocks: Float[Array, "n h+1 w+1 4*channels"], kernel: Float[Array, "3 3 channels 1"]
) -> Float[Array, "n 2*h 2*w"]:
    """A 3×3 convolution to one channel, of the image in `upsample_to_blocks`' layout.

    One output channel would leave the vector units idle. Here each block gives, in one matrix product, its
    share of the 4×4 pixels that it reaches, and the shares are then added up.
    """
    _, h, w, width = blocks.shape
    inside = np.pad(np.ones((2 * h - 2, 2 * w - 2), np.float32), 1).reshape(h, 2, w, 2).swapaxes(1, 2)
    blocks = blocks * inside.reshape(h, w, 4).repeat(width // 4, axis=2)  # the overhang is the zero padding
    shifted = [jnp.pad(kernel[..., 0], ((i, 1 - i), (j, 1 - j), (0, 0))) for i, j in np.ndindex(2, 2)]
    matrix = jnp.stack(shifted, axis=-1).reshape(2, 2, 2, 2, -1, 4).transpose(1, 3, 4, 0, 2, 5)
    shares = (blocks.reshape(-1, width) @ matrix.reshape(width, 16)).reshape(-1, h, w, 2, 2, 4)
    parts = [shares[:, i : h - 1 + i, j : w - 1 + j, i, j] for i, j in np.ndindex(2, 2)]
    return from_blocks(sum(parts[1:], parts[0]))[..., 0]
