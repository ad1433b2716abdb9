"""The paper's grid: every expression, written with one test image of each digit and the clean glyphs."""

import equinox as eqx
import numpy as np
from jaxtyping import Float, Int

from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.sampling import Sample, library
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter

EXPRESSIONS = task.expressions()
OPERATOR = EXPRESSIONS[:, 1]
RESULT = task.result(*EXPRESSIONS.T)


def fused_grids(model: Painter, data: PaintingData, count: int) -> Float[np.ndarray, "grid 390 fused"]:
    """The trunk's input on `count` grids. Every model gets the same handwriting, and each grid its own."""
    of_digit = [np.flatnonzero(data.test_labels == digit) for digit in range(task.DIGITS)]
    shuffled = [np.random.default_rng(digit).permutation(rows) for digit, rows in enumerate(of_digit)]
    chosen = np.stack([np.resize(rows, count) for rows in shuffled], axis=1).ravel()
    images, symbols = library(data.test_images[chosen], data.test_labels[chosen], data.clean_glyphs[:, None])
    glyphs = len(chosen)
    starts = [(first, glyphs, first) for first in range(0, glyphs, task.DIGITS)]
    rows = np.concatenate([EXPRESSIONS + start for start in starts])
    return inference.fuse(model, Sample(images, symbols, rows)).reshape(count, len(EXPRESSIONS), -1)


def layer_outputs(
    model: Painter, fused: Float[np.ndarray, "... fused"]
) -> list[Float[np.ndarray, "... units"]]:
    """Each Yat layer's output. Tags and knock-outs concern the first, and the last is the trunk vector t."""
    outputs = [fused]
    for layer in model.trunk.layers:
        outputs.append(np.asarray(_apply(layer, outputs[-1])))
    return outputs[1:]


_apply = eqx.filter_jit(lambda layer, x: layer(x))


def after_first_layer(model: Painter, y: Float[np.ndarray, "... units"]) -> Float[np.ndarray, "... units"]:
    """The trunk vector t, given the first layer's output."""
    for layer in model.trunk.layers[1:]:
        y = _apply(layer, y)
    return y


def with_trunk_of(model: Painter, other: Painter) -> Painter:
    """`model` with the trunk of `other`. If that is untrained, it is the control for a trained trunk."""
    return eqx.tree_at(lambda painter: painter.trunk, model, other.trunk)


def matching_rows(*operators: int) -> Int[np.ndarray, "operator cell"]:
    """Rows of `EXPRESSIONS` with the same (a, b) under each operator. With ÷, those are the 90 with b > 0."""
    lowest_b = 1 if task.DIVIDE in operators else 0
    shared = EXPRESSIONS[:, 2] >= lowest_b
    return np.stack([np.flatnonzero(shared & (operator == OPERATOR)) for operator in operators])


def differences(
    t: Float[np.ndarray, "... 390 units"], source: int, target: int
) -> Float[np.ndarray, "... cell units"]:
    """Δ(a, b) = t(a, target, b) − t(a, source, b) (Definition 1)."""
    before, after = matching_rows(source, target)
    return t[..., after, :] - t[..., before, :]
