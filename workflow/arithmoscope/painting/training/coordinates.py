"""Changes of coordinates that leave what a painter computes alone, and let a later phase learn faster."""

import equinox as eqx
import jax
import numpy as np
from jaxtyping import Float, UInt8

from arithmoscope.painting.models import inference
from arithmoscope.painting.models.layers import Linear
from arithmoscope.painting.models.painter import Painter, decoder_of

RIDGE = 1e-3  # of the mean variance: keeps directions that hold only noise from being blown up


def _with_arrays(linear: Linear, weight: np.ndarray, bias: np.ndarray) -> Linear:
    arrays = jax.device_put((weight.astype(np.float32), bias.astype(np.float32)))
    return eqx.tree_at(lambda layer: (layer.weight, layer.bias), linear, arrays)


def with_embedding_norm(model: Painter, images: UInt8[np.ndarray, "n 28 28"], norm: float) -> Painter:
    """Scale the embeddings of `images` to a mean length of `norm`, and the symbol head to make up for it.

    Phase 1's loss leaves this scale free. Where ‖x‖ ≫ ‖W‖ a Yat unit is all but quadratic in x, and one
    layer of such units can combine two symbols but not three.
    """
    assert model.heads.symbol is not None
    scale = norm / np.linalg.norm(inference.embed(model, images), axis=1).mean()
    last, head = jax.device_get((model.encoder.linear, model.heads.symbol.linear))
    scaled = (
        _with_arrays(last, last.weight * scale, last.bias * scale),
        _with_arrays(head, head.weight / scale, head.bias),
    )
    return eqx.tree_at(lambda painter: (painter.encoder.linear, painter.heads.symbol.linear), model, scaled)


def with_whitening(model: Painter, t: Float[np.ndarray, "n units"]) -> Painter:
    """The model with one more layer on its trunk, which gives `t` mean 0 and covariance near 1.

    A trunk's units are strongly correlated, and the directions that tell results apart have little variance.
    So the decoder is trained behind this layer, which `fold_whitening` then takes away.
    """
    t = t.astype(float)
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(t.T)))
    weight = axes / np.sqrt(variances.clip(min=0) + RIDGE * variances.mean() + np.finfo(np.float32).tiny)
    layer = _with_arrays(decoder_of(model).linear, weight, -t.mean(axis=0) @ weight)
    return eqx.tree_at(lambda painter: painter.trunk.layers, model, (*model.trunk.layers, layer))


def fold_whitening(model: Painter) -> Painter:
    """The model that paints the same without that layer, which goes into the decoder's linear map."""
    *layers, whitening = model.trunk.layers
    linear = decoder_of(model).linear
    weight = np.asarray(linear.weight, float)
    folded = _with_arrays(
        linear,
        np.asarray(whitening.weight) @ weight,
        np.asarray(whitening.bias) @ weight + np.asarray(linear.bias),
    )
    return eqx.tree_at(
        lambda painter: (painter.trunk.layers, painter.decoder.linear), model, (tuple(layers), folded)
    )
