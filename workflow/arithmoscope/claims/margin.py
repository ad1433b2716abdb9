"""An ordering of populations as one number, with its interval."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL, Estimate
from arithmoscope.claims.intervals import UNBOUNDED, Range, least_reach, mean_interval


def smallest_margin(orderings: Iterable[tuple[ArrayLike, ArrayLike]], within: Range = UNBOUNDED) -> Estimate:
    """The least by which a first population's mean exceeds its second's, each given as a number a network.

    Each difference has Welch's t interval or, for a bounded measure, one made from its two sides' own. All
    are positive only if all their lower ends are, so the interval of the smallest runs from the least lower
    end to the least upper end.
    """
    given = [np.asarray(side, dtype=float) for ordering in orderings for side in ordering]
    sides = [values[np.isfinite(values)] for values in given]
    networks = min(len(values) for values in sides)
    undefined = max(int((~np.isfinite(values)).sum()) for values in given)
    if not networks:
        return Estimate(None, undefined=undefined)
    means = np.array([values.mean() for values in sides])
    margins = means[::2] - means[1::2]
    if networks < FEWEST_FOR_INTERVAL:
        return Estimate(float(margins.min()), networks=networks, undefined=undefined)
    if within == UNBOUNDED:
        below = above = _welch(sides)
    else:
        below, above = _newcombe(sides, within)
    value = float(margins.min())
    low = float((margins - below).min())
    high = float((margins + above).min())
    if low == high:  # the networks agree exactly, which says nothing of the spread
        return Estimate(value, networks=networks, undefined=undefined)
    widest = within.high - within.low - np.sqrt(2) * least_reach(networks, within)
    return Estimate(value, low, high, networks, undefined, provable=(-widest, widest) if within.few else None)


def _welch(sides: Sequence[np.ndarray]) -> np.ndarray:
    """Half the width of each difference's interval."""
    sizes = np.array([len(values) for values in sides])
    errors = np.array([values.var(ddof=1) for values in sides]) / sizes
    variance = errors[::2] + errors[1::2]
    terms = errors**2 / (sizes - 1)
    spread = terms[::2] + terms[1::2]
    freedom = np.divide(variance**2, spread, out=np.ones_like(spread), where=spread > 0)
    return stdtrit(freedom, 0.975) * np.sqrt(variance)


def _newcombe(sides: Sequence[np.ndarray], within: Range) -> tuple[np.ndarray, np.ndarray]:
    """How far each difference's interval reaches down and up, by Newcombe's method."""
    reaches = []
    for values in sides:
        mean = values.mean()
        low, high = mean_interval(values, within) or (mean, mean)
        reaches.append((low - mean, high - mean))
    down, up = np.transpose(reaches)
    return np.hypot(down[::2], up[1::2]), np.hypot(up[::2], down[1::2])
