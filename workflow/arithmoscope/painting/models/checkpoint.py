"""A painter from its checkpoint."""

from pathlib import Path

import equinox as eqx
import jax

from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.store.weights import read_network

KIND = "painter"


def initial_painter(settings: PainterSettings, seed: int) -> Painter:
    """The painter as it is before training."""
    return Painter(settings, jax.random.key(seed))


def load_painter(path: Path) -> Painter:
    return read_network(
        path, KIND, PainterSettings, lambda settings: eqx.filter_eval_shape(initial_painter, settings, 0)
    )
