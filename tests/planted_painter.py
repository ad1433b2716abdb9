"""A painter whose circuits are written by hand.

Each symbol's embedding is one-hot, and unit k is a prototype of expression k. The decoder is random, but
units with the same result have the same weights in it, and what those paint is that result's target.
"""

from functools import cache

import equinox as eqx
import numpy as np

from arithmoscope.painting.data import task
from arithmoscope.painting.data.glyphs import result_images
from arithmoscope.painting.data.problem import PAPERS
from arithmoscope.painting.interpret.grids import EXPRESSIONS, RESULT, with_trunk_of
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.checkpoint import initial_painter
from arithmoscope.painting.settings.model import PainterSettings

SIZES = PainterSettings(depth=1, encoder_channels=1, embedding=14, trunk_width=390, decoder_channels=4)
FUSED = np.eye(14, dtype=np.float32)[PAPERS.symbols(EXPRESSIONS)].reshape(390, -1)


@cache
def planted_painter():
    """The planted painter, and the targets that its paintings are read against."""
    model = initial_painter(SIZES, 0)
    codes = np.random.default_rng(0).normal(0, 5, (91, model.decoder.linear.weight.shape[1]))
    alpha = np.full(390, model.trunk.layers[0].epsilon / 9)
    model = eqx.tree_at(
        lambda m: (m.trunk.layers[0].weight, m.trunk.layers[0].alpha, m.decoder.linear.weight),
        model,
        (FUSED, np.float32(alpha), np.float32(codes[RESULT - task.LOWEST_RESULT])),
    )
    targets = np.zeros((91, 28, 84), np.uint8)
    targets[RESULT - task.LOWEST_RESULT] = 255 * inference.paint(model, np.eye(390, dtype=np.float32))
    return model, targets * result_images().any(axis=0)


def random_painter(seed):
    """The planted painter with a random trunk.

    The decoder's wiring is new too: the planted one turns any activity into 0, the commonest result.
    """
    wiring = np.random.default_rng(seed).normal(0, 50, planted_painter()[0].decoder.linear.weight.shape)
    model = eqx.tree_at(lambda m: m.decoder.linear.weight, planted_painter()[0], np.float32(wiring))
    return with_trunk_of(model, initial_painter(SIZES, seed))
