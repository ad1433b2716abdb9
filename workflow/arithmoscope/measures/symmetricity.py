"""Gradient symmetricity (The Manifolds of Modular Addition, Appendices E.1 and G.3)."""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Float


class Symmetricity(NamedTuple):
    """The mean and standard deviation over the triples where it is defined, and how many others there are."""

    avg: float
    std: float
    undefined: int


def summarise_cosines(cosines: Float[np.ndarray, "a b classes"]) -> Symmetricity:
    """Gradient symmetricity, from a recording's gradient cosines."""
    defined = cosines[~np.isnan(cosines)].astype(np.float64)
    if not defined.size:
        return Symmetricity(math.nan, math.nan, cosines.size)
    return Symmetricity(float(defined.mean()), float(defined.std()), cosines.size - defined.size)
