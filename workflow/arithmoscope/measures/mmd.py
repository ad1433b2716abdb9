"""Maximum mean discrepancy with a Gaussian kernel, and its permutation tests (Gretton et al., 2012).

Phases lie on a grid, so a sample is a histogram over few distinct points. The kernel is formed once between
those, and every permutation is a row of counts: all of them are scored by one matrix product.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial.distance import cdist, pdist

from arithmoscope.errors import UserError

Sample = Float[np.ndarray, "point coordinate"]

PERMUTATIONS_AT_ONCE = 1000


class Discrepancy(NamedTuple):
    """The unbiased MMD², which can be negative, and its p-value, which is at least 1/(1 + permutations)."""

    squared: float
    p_value: float

    @property
    def root(self) -> float:
        """What Manifolds' Tables 1–4 call the MMD."""
        return float(np.sqrt(np.maximum(self.squared, 0)))


def on_circles(points: Sample, period: float) -> Float[np.ndarray, "point twice_coordinate"]:
    """Bend each coordinate into a circle of that circumference. A Gaussian kernel on the result wraps."""
    angles = 2 * np.pi * points / period
    return period / (2 * np.pi) * np.hstack([np.cos(angles), np.sin(angles)])


def median_bandwidth(x: Sample, y: Sample) -> float:
    """The median of the non-zero distances in the pooled sample; 1 where all points coincide."""
    distances = pdist(np.vstack([x, y]))
    distances = distances[distances > 0]
    return float(np.median(distances, overwrite_input=True)) if distances.size else 1.0


def gaussian_kernel(points: Sample, bandwidth: float) -> Float[np.ndarray, "point point"]:
    """exp(−d²/bandwidth²): the convention under which ideal phases give the values of Manifolds' tables."""
    kernel = cdist(points, points, "sqeuclidean")
    kernel *= -1 / bandwidth**2
    return np.exp(kernel, out=kernel)


def point_test(
    x: Sample, y: Sample, permutations: int, rng: np.random.Generator, bandwidth: float | None = None
) -> Discrepancy:
    """The paper's test, which takes every point as independent and permutes points."""
    distinct, kinds = np.unique(np.vstack([x, y]), axis=0, return_inverse=True)
    kernel = gaussian_kernel(distinct, bandwidth or median_bandwidth(x, y))
    return _permutation_test(kernel, kinds, len(x), permutations, rng)


def network_kernel(networks: Sequence[Sample], bandwidth: float) -> Float[np.ndarray, "network network"]:
    """The mean of the kernel between the points of each two networks: itself a kernel, between networks."""
    distinct, kinds = np.unique(np.vstack(networks), axis=0, return_inverse=True)
    sizes = np.array([len(points) for points in networks])
    shares = np.zeros((len(networks), len(distinct)))
    np.add.at(shares, (np.repeat(np.arange(len(networks)), sizes), kinds), np.repeat(1 / sizes, sizes))
    return shares @ gaussian_kernel(distinct, bandwidth) @ shares.T


def network_test(
    kernel: Float[np.ndarray, "network network"], first: int, permutations: int, rng: np.random.Generator
) -> Discrepancy:
    """Test the `first` networks of a `network_kernel` against the rest, permuting whole networks."""
    return _permutation_test(kernel, np.arange(len(kernel)), first, permutations, rng)


def reweighted_squared(
    kernel: Float[np.ndarray, "network network"],
    x: Float[np.ndarray, "resample first"],
    y: Float[np.ndarray, "resample second"],
    sizes: Int[np.ndarray, " network"] | None = None,
) -> Float[np.ndarray, " resample"]:
    """The unbiased MMD² from `network_kernel`, with each network taken as many times as `x` and `y` say.

    No network is paired with itself or a copy, so a side of copies of one gives NaN. Given the networks'
    `sizes`, points are pooled as in the paper, and only a point's pairs with itself are left out.
    """
    self_share = np.ones(len(kernel)) if sizes is None else 1 / sizes
    self_kernel = np.diag(kernel) if sizes is None else self_share
    x, y = (counts / counts.sum(axis=1, keepdims=True) for counts in (x, y))
    first, second = slice(x.shape[1]), slice(x.shape[1], None)
    squared = -2 * ((x @ kernel[first, second]) * y).sum(axis=1)
    for weights, side in ((x, first), (y, second)):
        within = ((weights @ kernel[side, side]) * weights).sum(axis=1) - weights**2 @ self_kernel[side]
        pairs = 1 - weights**2 @ self_share[side]
        squared += within / np.where(pairs > 0, pairs, np.nan)
    return squared


def _permutation_test(
    kernel: Float[np.ndarray, "kind kind"],
    kinds: Int[np.ndarray, " member"],
    first: int,
    permutations: int,
    rng: np.random.Generator,
) -> Discrepancy:
    """Test the `first` members against the rest. `kinds` gives each member's row of the kernel."""
    m, n = first, len(kinds) - first
    if min(m, n) < 2:
        raise UserError(f"The unbiased MMD needs at least two members on each side, not {m} and {n}.")
    pooled = np.bincount(kinds, minlength=len(kernel)).astype(float)
    diagonal = np.diag(kernel)
    from_pool = kernel @ pooled

    def squared(members: Sequence[np.ndarray]) -> np.ndarray:
        # The other side is the pool less this one, so one product gives all three sums.
        x = np.array([np.bincount(side, minlength=len(kernel)) for side in members], dtype=float)
        xx = ((x @ kernel) * x).sum(axis=1)
        xy = x @ from_pool - xx
        yy = pooled @ from_pool - xx - 2 * xy
        within_x = (xx - x @ diagonal) / (m * (m - 1))
        within_y = (yy - (pooled - x) @ diagonal) / (n * (n - 1))
        return within_x + within_y - 2 * xy / (m * n)

    observed = squared([kinds[:m]])[0]
    as_large = 0
    for done in range(0, permutations, PERMUTATIONS_AT_ONCE):
        batch = [rng.permutation(kinds)[:m] for _ in range(min(PERMUTATIONS_AT_ONCE, permutations - done))]
        as_large += int((squared(batch) >= observed - 1e-12).sum())  # a tie must not be lost to rounding
    return Discrepancy(float(observed), (1 + as_large) / (1 + permutations))
