"""OCR that paints only the pixels that can change its answer.

Where all the targets agree, a pixel adds the same to every distance. That is two thirds of the image, so the
decoder is run on one window for each slot, and on what that window can see of each earlier layer.
"""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int, UInt8

from arithmoscope.painting.data.task import LOWEST_RESULT, SIDE, SLOTS
from arithmoscope.painting.models.convolution import CHANNELS_LAST, from_blocks
from arithmoscope.painting.models.decoder import Decoder
from arithmoscope.painting.models.layers import Convolution

Window = tuple[range, ...]  # rows and columns, which may overhang the image
Origin = tuple[int, int]  # where an array's first pixel lies in the whole image

AT_ONCE = 200
IN_CACHE = 50


class Reader:
    """Gives the answers of `inference.read`, to rounding, for a model that paints."""

    def __init__(self, decoder: Decoder, targets: UInt8[np.ndarray, "91 28 84"]) -> None:
        self._decoder = decoder
        self._windows = _deciding_windows(targets)
        self._targets = jax.device_put(
            [(targets[:, window[0]][:, :, window[1]] / 255).astype(np.float32) for window in self._windows]
        )

    def __call__(self, t: Float[np.ndarray, "... units"]) -> Int[np.ndarray, "..."]:
        rows = np.asarray(t, np.float32).reshape(-1, t.shape[-1])
        pieces = np.pad(rows, [(0, -len(rows) % AT_ONCE), (0, 0)]).reshape(-1, AT_ONCE, rows.shape[1])
        nearest = [_nearest(self._decoder, piece, self._targets, self._windows) for piece in pieces]
        return np.array(nearest, int).ravel()[: len(rows)].reshape(t.shape[:-1]) + LOWEST_RESULT


def _deciding_windows(targets: np.ndarray) -> tuple[Window, ...]:
    """For each slot, the smallest box around the pixels on which the targets differ."""
    windows = []
    for slot, differs in enumerate(np.hsplit((targets != targets[0]).any(axis=0), len(SLOTS))):
        rows, columns = np.nonzero(differs)
        columns = columns + slot * SIDE
        windows.append((range(rows.min(), rows.max() + 1), range(columns.min(), columns.max() + 1)))
    return tuple(windows)


@partial(jax.jit, static_argnums=3)
def _nearest(decoder: Decoder, t: Array, targets: list[Array], windows: tuple[Window, ...]) -> Array:
    grids = decoder.linear(t).reshape(len(t) // IN_CACHE, IN_CACHE, *decoder.grid, -1)
    closeness = [
        _paint_window(decoder, grids, window).reshape(len(t), -1) @ target.reshape(len(target), -1).T
        - jnp.sum(target**2, axis=(1, 2)) / 2
        for window, target in zip(windows, targets, strict=True)
    ]
    return sum(closeness[1:], closeness[0]).argmax(axis=1)


def _paint_window(decoder: Decoder, grids: Float[Array, "pieces n 7 21 channels"], window: Window) -> Array:
    """A window of the paintings. It must not touch the image's edge, where the targets are all blank."""
    first, second, third, last = decoder.convolutions
    middle = _seen_by(window)
    inner = _within_image(middle, decoder.grid)
    around = _within_image(tuple(range(span.start - 1, span.stop + 1) for span in inner), decoder.grid)
    coarse = _seen_by(inner)
    padding = [
        (wide.start - span.start + 1, span.stop + 1 - wide.stop)
        for span, wide in zip(inner, around, strict=True)
    ]

    def enlarge(x: Array) -> Array:
        return _upsample(_cut(x, (0, 0), coarse), first)

    def mix(blocks: Array) -> Array:
        x = _convolve(_cut(from_blocks(blocks), _origin(coarse, 1), around), second.weight, padding)
        return jax.nn.gelu(x.reshape(*x.shape[:2], -1) + _tile_bias(second.bias, x.shape[2]))

    def finish(x: Array) -> Array:
        x = _cut(x.reshape(len(x), *map(len, inner), -1), (inner[0].start, inner[1].start), middle)
        x = _cut(_to_one_channel(_upsample(x, third), last.weight), _origin(middle, 2), window)
        return jax.nn.sigmoid(x[..., 0] + last.bias)

    # In one loop, XLA would fuse each GELU with the next change of layout, and not vectorise it.
    return jax.lax.map(finish, jax.lax.map(mix, jax.lax.map(enlarge, grids)))


def _seen_by(window: Window) -> Window:
    """The inputs that a window depends on, through an upsampling and then a 3×3 convolution."""
    return tuple(range(span.start // 2 - 1, (span.stop + 3) // 2) for span in window)


def _within_image(window: Window, grid: tuple[int, int]) -> Window:
    """The part of a window that lies on the decoder's middle stage."""
    return tuple(
        range(max(span.start, 0), min(span.stop, 2 * size)) for span, size in zip(window, grid, strict=True)
    )


def _origin(inputs: Window, layers: int) -> Origin:
    """The first pixel that `inputs` give after an upsampling (1 layer) and a 3×3 convolution (2)."""
    return 2 * inputs[0].start + layers, 2 * inputs[1].start + layers


def _cut(x: Array, origin: Origin, window: Window) -> Array:
    """A window of images, with zeros beyond their edges."""
    edges = [
        (at - span.start, span.stop - at - size, 0)
        for span, at, size in zip(window, origin, x.shape[1:3], strict=True)
    ]
    return jax.lax.pad(x, 0.0, [(0, 0, 0), *edges, (0, 0, 0)])  # a negative edge crops


def _convolve(x: Array, kernel: Array, padding: list[tuple[int, int]]) -> Array:
    return jax.lax.conv_general_dilated(x, kernel, (1, 1), padding, dimension_numbers=CHANNELS_LAST)


def _tile_bias(bias: Array, times: int) -> Array:
    """`jnp.tile`, as a product that XLA does not fuse into the loop that adds it."""
    return bias @ np.tile(np.eye(len(bias), dtype=np.float32), times)


def _upsample(x: Array, layer: Convolution) -> Array:
    """The layer and its GELU, as the blocks of `upsample_to_blocks` that do not overhang."""
    inputs, outputs = layer.weight.shape[2:]
    phases = layer.weight.reshape(2, 2, 2, 2, inputs, outputs)[:, ::-1, :, ::-1].transpose(0, 2, 4, 1, 3, 5)
    kernel = phases.reshape(2, 2, inputs, -1)
    return jax.nn.gelu(_convolve(x, kernel, [(0, 0)] * 2) + _tile_bias(layer.bias, 4))


def _to_one_channel(blocks: Array, kernel: Float[Array, "3 3 channels 1"]) -> Array:
    """`convolve_blocks`, for blocks that have no overhang."""
    _, h, w, width = blocks.shape
    shifted = [jnp.pad(kernel[..., 0], ((i, 1 - i), (j, 1 - j), (0, 0))) for i, j in np.ndindex(2, 2)]
    matrix = jnp.stack(shifted, axis=-1).reshape(2, 2, 2, 2, -1, 4).transpose(1, 3, 4, 0, 2, 5)
    shares = (blocks.reshape(-1, width) @ matrix.reshape(width, 16)).reshape(-1, h, w, 2, 2, 4)
    parts = [shares[:, i : h - 1 + i, j : w - 1 + j, i, j] for i, j in np.ndindex(2, 2)]
    return from_blocks(sum(parts[1:], parts[0]))
