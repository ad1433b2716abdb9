"""Whether a cloud of points lays numbers out in order (Painting Arithmetic, Figures 3a and 13)."""

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

from arithmoscope.measures.pca import centre_points
from arithmoscope.measures.spectra import unit_length


def _scaled_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks along the last axis, scaled so that a dot product is Spearman's ρ, or 0 for a constant."""
    ranks = rankdata(values, axis=-1)
    return unit_length(ranks - ranks.mean(axis=-1, keepdims=True))


def line_correlation(points: Float[np.ndarray, "point feature"], values: Int[np.ndarray, " point"]) -> float:
    """Spearman's ρ between the values and their least-squares prediction from the points."""
    design = centre_points(points)
    fitted = design @ np.linalg.lstsq(design, values - values.mean())[0]
    return float(_scaled_ranks(fitted) @ _scaled_ranks(values))


def centroid_distances(
    points: Float[np.ndarray, "point feature"], values: Int[np.ndarray, " point"]
) -> Float[np.ndarray, " pair"]:
    """The distance between the centroids of each two distinct values, in the order of `pdist`."""
    return pdist([points[values == value].mean(axis=0) for value in np.unique(values)])


def number_line(
    clouds: Float[np.ndarray, "cloud point feature"],
    values: Int[np.ndarray, " point"],
    shuffles: int,
    rng: np.random.Generator,
) -> tuple[float, Float[np.ndarray, " shuffle"]]:
    """Spearman's ρ between centroids' distances and their values' gaps, averaged over clouds; and its null.

    Pairs share centroids and are not independent, so the null shuffles whole centroids (Mantel's test).
    """
    distances = _scaled_ranks(np.array([centroid_distances(cloud, values) for cloud in clouds])).mean(axis=0)
    gaps = squareform(_scaled_ranks(pdist(np.unique(values)[:, None])))
    first, second = np.triu_indices(len(gaps), 1)
    orders = rng.permuted(np.tile(np.arange(len(gaps)), (shuffles, 1)), axis=1)
    return float(gaps[first, second] @ distances), gaps[orders[:, first], orders[:, second]] @ distances
