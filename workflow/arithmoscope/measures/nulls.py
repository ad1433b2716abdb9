"""A statistic against draws from its null distribution."""

import numpy as np
from jaxtyping import Float


def null_threshold(draws: Float[np.ndarray, "... draw"]) -> Float[np.ndarray, "..."]:
    """The null's 95th percentile, placed so that one more draw would exceed it one time in twenty.

    That takes at least 19 draws. With 39 it is the second largest.
    """
    return np.quantile(draws, 0.95, axis=-1, method="weibull")


def p_value(
    observed: Float[np.ndarray, "..."], draws: Float[np.ndarray, "... draw"]
) -> Float[np.ndarray, "..."]:
    """The share of the draws, with the observation counted among them, that are at least as large."""
    return (1 + (draws >= np.asarray(observed)[..., None]).sum(axis=-1)) / (1 + draws.shape[-1])
