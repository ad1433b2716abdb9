"""What a spectrum says about a matrix: its effective rank, and how nearly one direction describes it."""

import numpy as np
from jaxtyping import Float
from scipy.special import entr


def unit_length(vectors: Float[np.ndarray, "... feature"]) -> Float[np.ndarray, "... feature"]:
    """Each vector over its length. A zero vector stays zero."""
    vectors = np.asarray(vectors, dtype=float)
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def cosine_gram(rows: Float[np.ndarray, "n feature"]) -> Float[np.ndarray, "n n"]:
    """The cosine between each two rows."""
    directions = unit_length(rows)
    return directions @ directions.T


def shares(amounts: Float[np.ndarray, "... part"]) -> Float[np.ndarray, "... part"]:
    """Non-negative amounts over their sum along the last axis; all 0 where there is nothing to share."""
    total = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(total > 0, total, 1)


def eigenvalue_shares(gram: Float[np.ndarray, "n n"]) -> Float[np.ndarray, " n"]:
    """The eigenvalues of a positive semi-definite matrix as shares of its trace, largest first."""
    return shares(np.linalg.eigvalsh(gram)[::-1].clip(min=0))  # rounding can push zeros below 0


def effective_rank(gram: Float[np.ndarray, "n n"]) -> float:
    """How many equal eigenvalues would give this spectrum's entropy (Painting Arithmetic, Eq. 10)."""
    return float(np.exp(entr(eigenvalue_shares(gram)).sum()))


def singular_shares(rows: Float[np.ndarray, "n feature"], count: int) -> Float[np.ndarray, " count"]:
    """The share of the rows' squared length along each leading singular direction, without centring.

    One less the first is the residual η* of Painting Arithmetic's Definition 1.
    """
    leading = shares(np.linalg.svd(np.asarray(rows, dtype=float), compute_uv=False) ** 2)[:count]
    return np.pad(leading, (0, count - len(leading)))


def leading_direction(rows: Float[np.ndarray, "n feature"]) -> Float[np.ndarray, " feature"]:
    """The first right singular vector. An SVD leaves its sign open: this one points along the mean row."""
    direction = np.linalg.svd(np.asarray(rows, dtype=float), full_matrices=False)[2][0]
    return direction if direction @ rows.mean(axis=0) >= 0 else -direction


def divergence(activations: Float[np.ndarray, "condition point feature"]) -> float:
    """The variance across conditions at a fixed point, averaged, as a share of all the variance."""
    activations = np.asarray(activations, dtype=float)
    total = activations.var(axis=(0, 1)).sum()
    return float(activations.var(axis=0).mean(axis=0).sum() / total) if total > 0 else 0.0
