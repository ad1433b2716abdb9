"""Linear centred kernel alignment: how alike two layers arrange the same inputs (Kornblith et al. 2019)."""

import numpy as np
from jaxtyping import Float

from arithmoscope.measures.pca import centre_points

Gram = Float[np.ndarray, "... pair pair"]


def pair_gram(layer: Float[np.ndarray, "a b feature"], pairs: int) -> Gram:
    """The dot products between at most this many pairs, which are the same for every layer of one order.

    It is centred in the way that leaves CKA unbiased, so that wide layers of noise are not alike, and has
    length 1.
    """
    points = layer.reshape(-1, layer.shape[-1])
    points = centre_points(points[np.random.default_rng(0).permutation(len(points))[:pairs]])
    gram = points @ points.T
    count = len(points)
    np.fill_diagonal(gram, 0)
    sums = gram.sum(axis=0)
    gram += sums.sum() / ((count - 1) * (count - 2)) - np.add.outer(sums, sums) / (count - 2)
    np.fill_diagonal(gram, 0)
    return gram / (np.linalg.norm(gram) or np.nan)


def alignment(first: Gram, second: Gram) -> np.ndarray:
    """The CKA of each of the first Gram matrices with each of the second: 1 if they differ by a rotation."""
    return np.tensordot(first, second, ((-2, -1), (-2, -1)))
