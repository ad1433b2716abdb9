"""ROW, SLOT and RANDOM (Definition 2), as functions from a painter to a painter.

Each zeroes entries of the first Yat layer's W and leaves all else alone, b, α and ε included.
"""

import equinox as eqx
import jax
import numpy as np
from numpy.typing import ArrayLike

from arithmoscope.errors import UserError
from arithmoscope.painting.models.painter import Painter


def operator_slot(model: Painter) -> slice:
    """The columns of W that read the operator's embedding."""
    operand = model.settings.operand_digits * model.settings.embedding
    return slice(operand, model.trunk.layers[0].weight.shape[1] - operand)


def zero_rows(model: Painter, units: ArrayLike) -> Painter:
    """ROW: zero these units' whole rows (Eq. 5)."""
    return _zero_weights(model, units, slice(None))


def zero_operator_slot(model: Painter, units: ArrayLike) -> Painter:
    """SLOT: zero only the part of these units' rows that reads the operator (Eq. 6)."""
    return _zero_weights(model, units, operator_slot(model))


def zero_random_rows(model: Painter, count: int, seed: int) -> Painter:
    """RANDOM: ROW on `count` units drawn uniformly (Eq. 7). The seed fixes which."""
    return zero_rows(model, random_units(model, count, np.random.default_rng(seed)))


def random_units(model: Painter, count: int, rng: np.random.Generator) -> np.ndarray:
    """`count` different units of the trunk, drawn uniformly, in ascending order."""
    width = model.settings.trunk_width
    if not 0 <= count <= width:
        raise UserError(f"Cannot draw {count} units from a layer of {width}.")
    return np.sort(rng.choice(width, count, replace=False))


def _zero_weights(model: Painter, units: ArrayLike, columns: slice) -> Painter:
    weight = np.array(model.trunk.layers[0].weight)
    chosen = np.ravel(units)
    if chosen.size and (chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= len(weight)):
        raise UserError(
            f"Units are given by their numbers, from 0 to {len(weight) - 1}, and not as {units!r}."
        )
    weight[chosen.astype(int), columns] = 0
    return eqx.tree_at(lambda painter: painter.trunk.layers[0].weight, model, jax.device_put(weight))
