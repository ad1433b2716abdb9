"""The group behind a table, and its harmonics: the waves in which a network's solution is sparse.

Both come from the table alone, so they survive any relabelling of the operands and the answers.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int, Shaped

from arithmoscope.tasks.characters import element_orders, irreducible_characters, powers
from arithmoscope.tasks.subgroups import closure

Positions = Int[np.ndarray, " position"]


class Harmonics(NamedTuple):
    """A task that is a group, once each operand and answer stands for a position in that group.

    In addition an operand is its own position. In subtraction b stands at −b, and in multiplication modulo a
    prime each operand stands at its discrete logarithm, with 0 left out. Position 0 is the identity.

    Attributes:
        left, right, answers: The a, the b and the answer that stand at each position.
        product: The group's own table. In a cyclic group, it is the sum of the two positions.
        names: Each harmonic's. A frequency is its number, and a representation such as `4a` begins with its
            dimension. The constant is not among them.
        dimensions: Those of the irreducible representations, over the complex numbers.
        projectors: `projectors[k, g·h⁻¹]` is the matrix that keeps harmonic k of a function on the group. Its
            row is proportional to the harmonic's character.
    """

    left: Positions
    right: Positions
    answers: Positions
    product: Int[np.ndarray, "position position"]
    cyclic: bool
    names: tuple[str, ...]
    dimensions: tuple[int, ...]
    projectors: Float[np.ndarray, "harmonic position"]

    @property
    def order(self) -> int:
        return len(self.left)

    @property
    def numbers(self) -> Int[np.ndarray, " harmonic"]:
        """The harmonics' numbers, from 1.

        In a cyclic group these are the frequencies, up to n // 2, since f and n − f are one.
        """
        return np.arange(1, len(self.names) + 1)

    @property
    def inverses(self) -> Positions:
        return self.product.argmin(axis=1)

    def order_by_position(self, grid: Shaped[np.ndarray, "a b *rest"]) -> Shaped[np.ndarray, "a b *rest"]:
        """Values by pair, indexed by the operands' positions instead. The measures of waves need that."""
        in_place = np.arange(len(grid))
        sides = self.left, self.right
        if isinstance(self.left, np.ndarray) and all(np.array_equal(side, in_place) for side in sides):
            return grid  # a layer may be too large to copy for nothing
        return grid[self.left[:, None], self.right]

    def operands_at(self, positions: Int[np.ndarray, "*shape 2"]) -> Int[np.ndarray, "*shape 2"]:
        """The pair (a, b) that stands at each pair of positions."""
        return np.stack([self.left[positions[..., 0]], self.right[positions[..., 1]]], axis=-1)

    def as_frequency(self, number: int) -> tuple[Positions, int] | None:
        """The longest cycle in the group, and the one frequency that a harmonic has along it, if it has one.

        So it is in an abelian group, and for a dihedral group's two-dimensional harmonics along its
        rotations.
        """
        if self.cyclic:
            return np.arange(self.order), number
        cycle = powers(self.product, int(element_orders(self.product).argmax()))
        (frequencies,) = np.nonzero(abs(np.fft.rfft(self.projectors[number - 1, cycle])) > 1e-9)
        plane = self.dimensions[number - 1] == 1 or 2 * len(cycle) == self.order
        if plane and len(frequencies) == 1 and frequencies[0]:
            return cycle, int(frequencies[0])
        return None


def find_harmonics(table: Int[np.ndarray, "a b"]) -> Harmonics | None:
    """Find the group behind a table, and its harmonics.

    It gives None unless most of the table is a group's, with its rows, columns and answers relabelled.
    """
    n = len(table)
    # An operand such as 0 in a product loses information about the other one, and stands apart.
    rows, columns = (
        np.flatnonzero((np.sort(side, axis=1) == np.arange(n)).all(axis=1)) for side in (table, table.T)
    )
    square = table[np.ix_(rows, columns)]
    answers = np.unique(square)
    if not n / 2 < len(rows) == len(columns) == len(answers) > 1:
        return None
    # Any one pair can be taken as the identities. Where the table has its own, they keep its labels in place.
    column = int((square == rows[:, None]).all(axis=0).argmax())
    row = int((square == columns).all(axis=1).argmax())
    answers = np.array([square[row, column], *answers[answers != square[row, column]]])
    position = np.zeros(n, np.int32)
    position[answers] = range(len(answers))
    left = rows[np.argsort(position[square[:, column]])]
    right = columns[np.argsort(position[square[row]])]
    product = position[table[np.ix_(left, right)]]
    if not _is_associative(product):
        return None
    orders = element_orders(product)
    if orders.max() < len(product):
        return Harmonics(left, right, answers, product, False, *irreducible_characters(product))
    cycle = powers(product, int(orders.argmax()))
    return _frequencies(left[cycle], right[cycle], answers[cycle])


def _frequencies(left: Positions, right: Positions, answers: Positions) -> Harmonics:
    n = len(left)
    positions = np.arange(n, dtype=np.int32)
    frequencies = np.arange(1, n // 2 + 1)
    sizes = np.where(2 * frequencies == n, 1, 2)[:, None]
    projectors = sizes / n * np.cos(2 * np.pi * np.outer(frequencies, positions) / n)
    product = np.add.outer(positions, positions) % n
    names = tuple(map(str, frequencies))
    return Harmonics(left, right, answers, product, True, names, (1,) * len(names), projectors)


def _is_associative(product: Int[np.ndarray, "g h"]) -> bool:
    """Whether the table is associative, by Light's test.

    It is enough that (x·g)·y = x·(g·y) for the g of a set that generates everything.
    """
    generators: list[int] = []
    while not (reached := closure(product, generators)).all():
        g = int(reached.argmin())
        generators.append(g)
        if not np.array_equal(product[product[:, g]], product[:, product[g]]):
            return False
    return True
