"""Principal components of a cloud of points, and how much of a cloud a given basis explains."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float


class Components(NamedTuple):
    """The leading principal components. Those beyond the cloud's rank are zero."""

    scores: Float[np.ndarray, "point component"]
    variance_ratio: Float[np.ndarray, " component"]


def centre_points(cloud: Float[np.ndarray, "*point feature"]) -> Float[np.ndarray, "point feature"]:
    """The cloud with one row a point, less its mean, in double precision."""
    points = np.asarray(cloud, dtype=float).reshape(-1, cloud.shape[-1])
    points = points - points[0]  # so that a constant feature becomes exactly zero, not rounding noise
    return points - points.mean(axis=0)


def principal_components(cloud: Float[np.ndarray, "*point feature"], count: int) -> Components:
    """Centred PCA (Manifolds, Section 4.2). Leading axes, such as a and b, are flattened into points."""
    points = centre_points(cloud)
    variances, directions = np.linalg.eigh(points.T @ points)
    variances = variances[::-1].clip(min=0)  # rounding can push zeros below 0
    kept = min(count, len(variances))
    scores = np.zeros((len(points), count))
    ratio = np.zeros(count)
    if variances.sum() > 0:
        scores[:, :kept] = points @ directions[:, ::-1][:, :kept]
        ratio[:kept] = variances[:kept] / variances.sum()
    return Components(scores, ratio)


def explained_variance(
    cloud: Float[np.ndarray, "*point feature"], basis: Float[np.ndarray, "*point term"]
) -> Float[np.ndarray, " feature"]:
    """Each feature's sum of squares that a least-squares fit of the basis, with a constant, accounts for."""
    left, singular, _ = np.linalg.svd(centre_points(basis), full_matrices=False)
    span = left[:, singular > 1e-9 * singular.max()]  # a sine vanishes at half an even modulus
    return np.square(span.T @ centre_points(cloud)).sum(axis=0)


def pooled_r_squared(
    cloud: Float[np.ndarray, "*point feature"], basis: Float[np.ndarray, "*point term"]
) -> float:
    """The share of the whole cloud's variance that the basis explains; 0 for a single point."""
    total = np.square(centre_points(cloud)).sum()
    return float(explained_variance(cloud, basis).sum() / total) if total > 0 else 0.0


def radial_spread(plane: Float[np.ndarray, "point 2"]) -> float:
    """The standard deviation of the distance from the centre over its mean: 0 on a circle."""
    radius = np.linalg.norm(centre_points(plane), axis=1)
    return float(radius.std() / radius.mean()) if radius.any() else 0.0
