"""How much a unit's activation tells about a label: Theil's U (Painting Arithmetic, Eq. 9)."""

import numpy as np
from jaxtyping import Float, Int
from scipy.special import entr

BINS = 8


def theils_u(
    activations: Float[np.ndarray, "point unit"], labels: Int[np.ndarray, "... point"], bins: int = BINS
) -> Float[np.ndarray, "... unit"]:
    """I(y; ℓ) / H(ℓ) for each unit y, cut at its quantiles, and each row ℓ of labels; 0 for a constant ℓ."""
    points, units = activations.shape
    edges = np.quantile(activations, np.arange(1, bins) / bins, axis=0)
    binned = (activations > edges[:, None]).sum(axis=0)
    in_bin = np.eye(bins, dtype=np.float32)[binned].reshape(points, units * bins)
    entropy_of = entr(np.arange(points + 1) / points)  # by count, as a table is quicker than logarithms
    unit_entropy = entropy_of[in_bin.sum(axis=0).astype(int)].reshape(units, bins).sum(axis=1)

    def u_of(label: np.ndarray) -> np.ndarray:
        classes, counts = np.unique(label, return_counts=True)
        if len(classes) == 1:
            return np.zeros(units)
        joint = ((label == classes[:, None]).astype(np.float32) @ in_bin).astype(int)
        joint_entropy = entropy_of[joint].sum(axis=0).reshape(units, bins).sum(axis=1)
        label_entropy = entropy_of[counts].sum()
        # Rounded, so that a constant unit knows exactly nothing.
        return np.round((unit_entropy + label_entropy - joint_entropy) / label_entropy, 12)

    return np.apply_along_axis(u_of, -1, labels)


def corrected_u(
    activations: Float[np.ndarray, "point unit"],
    labels: Int[np.ndarray, "... point"],
    shuffles: int,
    rng: np.random.Generator,
    bins: int = BINS,
    groups: Int[np.ndarray, " point"] | None = None,
) -> Float[np.ndarray, "... unit"]:
    """U less its mean under shuffled labels. On few points, U itself favours labels with many classes.

    Points of one group, such as the writings of one expression, share their labels and are not independent.
    So labels are shuffled between whole groups.
    """
    names = np.arange(labels.shape[-1]) if groups is None else groups
    _, first, group = np.unique(names, return_index=True, return_inverse=True)
    shuffled = [rng.permuted(labels[..., first], axis=-1)[..., group] for _ in range(shuffles)]
    u = theils_u(activations, np.stack([labels, *shuffled]), bins)
    return u[0] - u[1:].mean(axis=0)
