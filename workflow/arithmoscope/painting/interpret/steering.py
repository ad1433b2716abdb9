"""Turning one operator into another by moving the trunk vector along a direction (Section 7.6)."""

from collections.abc import Callable

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.measures.spectra import leading_direction
from arithmoscope.painting.interpret.grids import differences


def operator_direction(
    t: Float[np.ndarray, "390 units"], source: int, target: int
) -> Float[np.ndarray, " units"]:
    """Definition 1's unit vector v, from a grid's trunk vectors, pointing from `source` to `target`."""
    return leading_direction(differences(t, source, target))


def steer(
    read: Callable[[np.ndarray], np.ndarray],
    t: Float[np.ndarray, "n units"],
    direction: Float[np.ndarray, " units"],
    strengths: Float[np.ndarray, " strength"],
) -> Int[np.ndarray, "strength n"]:
    """The answers painted from t + λv, for each strength λ. `read` is an `ocr.Reader`."""
    return read(t + np.multiply.outer(strengths, direction)[:, None])
