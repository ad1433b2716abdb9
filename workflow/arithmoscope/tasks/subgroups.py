"""The subgroups of a group, from its table. The identity is element 0."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from jaxtyping import Bool, Int

Table = Int[np.ndarray, "g h"]


def closure(product: Table, generators: Sequence[int]) -> Bool[np.ndarray, " g"]:
    """Which elements are products of the generators."""
    reached = np.arange(len(product)) == 0
    newest = np.array([0])
    while len(newest):
        products = np.unique(product[newest][:, [*generators]])
        newest = products[~reached[products]]
        reached[newest] = True
    return reached


def proper_subgroups(product: Table) -> list[Int[np.ndarray, " member"]]:
    """The subgroups that one or two elements generate, largest first.

    The identity alone and the whole group are left out. In S5, A5 and every cyclic or dihedral group, no
    other is.
    """
    cyclic = {closure(product, [g]).tobytes(): g for g in range(1, len(product))}
    memberships = dict.fromkeys(cyclic)  # a byte for each element
    for (powers_of_g, g), (powers_of_h, h) in combinations(cyclic.items(), 2):
        if not (powers_of_g[h] or powers_of_h[g]):
            memberships[closure(product, [g, h]).tobytes()] = None
    subgroups = (np.flatnonzero(np.frombuffer(flags, bool)) for flags in memberships)
    return sorted((members for members in subgroups if len(members) < len(product)), key=len, reverse=True)
