"""Modular networks with random weights from NumPy: nothing to compile, and no bias is zero."""

import equinox as eqx
import jax
import numpy as np

from arithmoscope.modular.models.architectures import build


def random_network(settings, seed=0):
    rng = np.random.default_rng(seed)
    shapes = eqx.filter_eval_shape(build, settings, jax.random.key(0))
    weights, rest = eqx.partition(shapes, lambda leaf: hasattr(leaf, "shape"))
    drawn = jax.tree.map(lambda x: rng.normal(0, len(x) ** -0.5, x.shape).astype(x.dtype), weights)
    return eqx.combine(drawn, rest)
