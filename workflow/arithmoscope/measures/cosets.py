"""How nearly a neuron is constant on the cosets of a subgroup (Stander et al. 2024)."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, Int


def coset_concentration(
    values: Float[np.ndarray, "g neuron"], product: Int[np.ndarray, "g h"], subgroups: Sequence[np.ndarray]
) -> tuple[Float[np.ndarray, " neuron"], Int[np.ndarray, " neuron"]]:
    """The sum of a function's variances within cosets over its whole variance, and the subgroup's order.

    It is the least over the subgroups, and over left and right cosets. It is 0 for a function that is
    constant on them, about the subgroup's index for noise, and NaN for a constant. Of subgroups that tie, the
    first is given.
    """
    values = np.subtract(values, values[0], dtype=float)
    whole = values.var(axis=0, ddof=1)
    within = []
    for members in subgroups:
        left = values[_cosets(product, members)].var(axis=1, ddof=1).sum(axis=0)
        right = values[_cosets(product.T, members)].var(axis=1, ddof=1).sum(axis=0)
        within.append(np.minimum(left, right))
    ratios = (np.array(within) / np.where(whole > 0, whole, np.nan)).round(9)
    orders = np.array([*map(len, subgroups)])
    return ratios.min(axis=0), orders[np.nan_to_num(ratios).argmin(axis=0)]


def _cosets(product: Int[np.ndarray, "g h"], members: np.ndarray) -> Int[np.ndarray, "coset member"]:
    by_element = product[:, members]
    return by_element[np.unique(by_element.min(axis=1))]
