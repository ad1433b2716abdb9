"""How nearly a neuron is constant on the cosets of a subgroup (Stander et al. 2024)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int


class BestCosets(NamedTuple):
    """For each neuron, the subgroup and the side on whose cosets it is most nearly constant.

    Attributes:
        concentration: The sum of its variances within those cosets, over its whole variance. It is 0 for a
            function that is constant on them, about the subgroup's index for noise, and NaN for a constant.
        order: The subgroup's order.
        means: The neuron's mean on the coset of each element.
    """

    concentration: Float[np.ndarray, " neuron"]
    order: Int[np.ndarray, " neuron"]
    means: Float[np.ndarray, "g neuron"]


def best_cosets(
    values: Float[np.ndarray, "g neuron"], product: Int[np.ndarray, "g h"], subgroups: Sequence[np.ndarray]
) -> BestCosets:
    """Try the left and right cosets of each subgroup. Of those that tie, the first is taken."""
    shifted = np.subtract(values, values[0], dtype=float)
    whole = shifted.var(axis=0, ddof=1)
    partitions = [_cosets(table, members) for members in subgroups for table in (product, product.T)]
    within = np.array([shifted[cosets].var(axis=1, ddof=1).sum(axis=0) for cosets in partitions])
    ratios = (within / np.where(whole > 0, whole, np.nan)).round(9)
    best = np.nan_to_num(ratios).argmin(axis=0)
    means = np.empty_like(shifted)
    for index in np.unique(best):
        cosets, neurons = partitions[index], np.flatnonzero(best == index)
        means[cosets[..., None], neurons] = values[:, neurons][cosets].mean(axis=1, keepdims=True)
    orders = np.array([cosets.shape[1] for cosets in partitions])
    return BestCosets(ratios.min(axis=0), orders[best], means)


def _cosets(product: Int[np.ndarray, "g h"], members: np.ndarray) -> Int[np.ndarray, "coset member"]:
    by_element = product[:, members]
    return by_element[np.unique(by_element.min(axis=1))]
