"""Running a painter on NumPy arrays of any length, in pieces that fit the cache; and OCR (Section 3)."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int, Real, UInt8

from arithmoscope.devices import full_precision, on_accelerator
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.data.sampling import Sample
from arithmoscope.painting.data.task import LOWEST_RESULT, from_modular_labels
from arithmoscope.painting.models.decoder import Decoder
from arithmoscope.painting.models.encoder import Encoder
from arithmoscope.painting.models.heads import Classifiers
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.models.trunk import Trunk

IMAGES_AT_ONCE = 32
VECTORS_AT_ONCE = 512


def _in_pieces(
    function: Callable[..., Array], size: int, part: Any, rows: np.ndarray, *rest: Any
) -> np.ndarray:
    """`function(part, piece, *rest)` for each piece of `rows`. Padding the last saves a compilation."""
    if on_accelerator():
        size *= 32
    padding = -len(rows) % size if len(rows) else size
    padded = np.pad(rows, [(0, padding)] + [(0, 0)] * (rows.ndim - 1))
    with full_precision():
        pieces = [function(part, padded[at : at + size], *rest) for at in range(0, len(padded), size)]
    return np.concatenate(pieces)[: len(rows)]


def nearest_target(
    images: Float[Array, "n 28 84"], targets: UInt8[Array, "91 28 84"], lowest: int = LOWEST_RESULT
) -> Int[Array, " n"]:
    """OCR: the result whose target is nearest to each image, which is on the scale 0–1. Can be jitted."""
    flat = jnp.reshape(targets, (len(targets), -1)) / 255
    closeness = jnp.reshape(images, (len(images), -1)) @ flat.T - jnp.sum(flat**2, axis=1) / 2
    return closeness.argmax(axis=1) + lowest


_embed = jax.jit(Encoder.batch)
_trunk = jax.jit(Trunk.__call__)
_paint = jax.jit(Decoder.batch)
_predict = jax.jit(Classifiers.predict)
_fuse = jax.jit(Painter.fuse)


@jax.jit
def _paint_and_read(decoder: Decoder, t: Array, targets: Array, lowest: int) -> Array:
    return nearest_target(decoder.batch(t), targets, lowest)


def embed(model: Painter, images: Real[np.ndarray, "n 28 28"]) -> Float[np.ndarray, "n embedding"]:
    """The embeddings of images on the scale 0–255."""
    return _in_pieces(_embed, IMAGES_AT_ONCE, model.encoder, np.asarray(images))


def fuse(
    model: Painter, sample: Sample, embeddings: Float[np.ndarray, "images embedding"] | None = None
) -> Float[np.ndarray, "n fused"]:
    """The trunk's input (e_a, e_op, e_b) for each triple. Pass its images' `embeddings` if known."""
    embeddings = embed(model, sample.images) if embeddings is None else embeddings
    return np.asarray(_fuse(model, embeddings, sample.rows, sample.expressions[:, 1]))


def trunk_vectors(model: Painter, fused: Float[np.ndarray, "n fused"]) -> Float[np.ndarray, "n units"]:
    """The trunk's output t for each row of fused embeddings."""
    return _in_pieces(_trunk, VECTORS_AT_ONCE, model.trunk, np.asarray(fused))


def paint(model: Painter, t: Float[np.ndarray, "n units"]) -> Float[np.ndarray, "n 28 84"]:
    """The image, on the scale 0–1, that each trunk vector decodes to."""
    return _in_pieces(_paint, IMAGES_AT_ONCE, decoder_of(model), np.asarray(t))


def predict(head: Classifiers, x: Float[np.ndarray, "n inputs"]) -> Int[np.ndarray, "n classifiers"]:
    """The classes that a head picks."""
    return _in_pieces(_predict, VECTORS_AT_ONCE, head, np.asarray(x))


def read(
    model: Painter, t: Float[np.ndarray, "n units"], targets: UInt8[np.ndarray, "91 28 84"]
) -> Int[np.ndarray, " n"]:
    """The model's answer for each trunk vector: v3's by OCR, v1's by its softmax, v2's from its residues."""
    if model.heads.result is not None:
        return predict(model.heads.result, t)[:, 0] + LOWEST_RESULT
    if model.decoder is None and model.heads.modular is not None:
        return from_modular_labels(predict(model.heads.modular, t))
    lowest = Problem.of(model.settings).lowest
    return _in_pieces(
        _paint_and_read, IMAGES_AT_ONCE, model.decoder, np.asarray(t), jnp.asarray(targets), lowest
    )
