"""An ordering of populations as one number, with its interval."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL, Estimate


def smallest_margin(orderings: Iterable[tuple[ArrayLike, ArrayLike]]) -> Estimate:
    """The least by which a first population's mean exceeds its second's, each given as a number a network.

    Each difference has Welch's t interval. All are positive only if all their lower ends are, so the
    interval of the smallest runs from the least lower end to the least upper end.
    """
    every = [np.asarray(side, dtype=float) for ordering in orderings for side in ordering]
    sides = [values[np.isfinite(values)] for values in every]
    sizes = np.array([len(values) for values in sides])
    networks, undefined = int(sizes.min()), max(int((~np.isfinite(values)).sum()) for values in every)
    if not networks:
        return Estimate(None, undefined=undefined)
    means = np.array([values.mean() for values in sides])
    margins = means[::2] - means[1::2]
    if networks < FEWEST_FOR_INTERVAL:
        return Estimate(float(margins.min()), networks=networks, undefined=undefined)
    errors = np.array([values.var(ddof=1) for values in sides]) / sizes
    variance, spread = (terms[::2] + terms[1::2] for terms in (errors, errors**2 / (sizes - 1)))
    freedom = np.divide(variance**2, spread, out=np.ones_like(spread), where=spread > 0)
    half = stdtrit(freedom, 0.975) * np.sqrt(variance)
    value, low, high = (float((margins + sign * half).min()) for sign in (0, -1, 1))
    return Estimate(value, low, high, networks, undefined)
