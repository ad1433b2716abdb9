"""The irreducible characters of a group, from its table. The identity is element 0."""

from collections import Counter
from string import ascii_lowercase

import numpy as np
from jaxtyping import Float, Int

Table = Int[np.ndarray, "g h"]


def element_orders(product: Table) -> Int[np.ndarray, " g"]:
    """The least power of each element that is the identity."""
    elements = np.arange(len(product))
    orders = np.zeros_like(elements)
    power = elements
    for exponent in range(1, len(product) + 1):
        orders[(power == 0) & (orders == 0)] = exponent
        if orders.all():
            break
        power = product[power, elements]
    return orders


def powers(product: Table, element: int) -> Int[np.ndarray, " exponent"]:
    """The element's powers, from the identity until it comes round."""
    cycle = [0]
    while following := int(product[cycle[-1], element]):
        cycle.append(following)
    return np.array(cycle)


def irreducible_characters(
    product: Table,
) -> tuple[tuple[str, ...], tuple[int, ...], Float[np.ndarray, "harmonic g"]]:
    """Each real harmonic's name, dimension and projector, but for the constant. A conjugate pair is one.

    Take a random f that is constant on conjugacy classes, with f(g) = f(g⁻¹). Among such functions, the
    eigenvectors of the matrix f(g·h⁻¹) are the characters.
    """
    n = len(product)
    inverses = product.argmin(axis=1)
    least = product[product, inverses[:, None]].min(axis=0)  # of each element's conjugates
    _, first, classes, sizes = np.unique(
        np.minimum(least, least[inverses]), return_index=True, return_inverse=True, return_counts=True
    )
    f = np.random.default_rng(0).normal(size=len(sizes))[classes]
    sums = np.stack([np.bincount(classes, f[product[g, inverses]]) for g in first])
    vectors = np.linalg.eigh(sums * np.sqrt(sizes[:, None] / sizes))[1].T / np.sqrt(sizes)
    projectors = (vectors * vectors[:, :1])[:, classes]
    projectors = projectors[abs(projectors.sum(axis=1)) < 0.5]
    # A harmonic spans d² dimensions, or 2d² if it is a conjugate pair, whose character sums to 0 over
    # squares.
    paired = abs(projectors[:, product.diagonal()].sum(axis=1)) < 0.5
    dimensions = np.sqrt(n * projectors[:, 0] / (1 + paired)).round().astype(int).tolist()

    kinds = [*zip(element_orders(product)[first].tolist(), sizes.tolist(), strict=True)]

    def rank(index: int) -> tuple[object, ...]:
        """A sort key that no relabelling changes: dimension, then character on classes of least order."""
        values = (-projectors[index, first] / projectors[index, 0]).round(6).tolist()
        return dimensions[index], paired[index], sorted(zip(kinds, values, strict=True)), values

    ranked = sorted(range(len(projectors)), key=rank)
    real_lines = sum(d == 1 and not pair for d, pair in zip(dimensions, paired, strict=True))
    names = ["sign"] if real_lines == 1 else []
    seen = Counter[int]()
    for index in ranked[len(names) :]:
        names.append(f"{dimensions[index]}{_letters(seen[dimensions[index]])}")
        seen[dimensions[index]] += 1
    return tuple(names), tuple(dimensions[index] for index in ranked), projectors[ranked]


def _letters(index: int) -> str:
    """The label at this place in a to z, aa, ab and so on."""
    before, last = divmod(index, len(ascii_lowercase))
    return (_letters(before - 1) if before else "") + ascii_lowercase[last]
