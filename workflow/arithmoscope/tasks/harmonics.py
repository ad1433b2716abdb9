"""The harmonics of a task: the waves in which a network's solution is sparse."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Int, Shaped


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The harmonics of a task that is a cyclic group of order n.

    Each operand stands for a position on a circle of n steps, and the answer is at the sum of the two
    positions. `left[k]` is the a that stands at position k, and `right[k]` the b. In addition both are k
    itself; in subtraction `right[k]` is −k.
    """

    left: Int[np.ndarray, " position"]
    right: Int[np.ndarray, " position"]

    @property
    def frequencies(self) -> Int[np.ndarray, " frequency"]:
        """From 1 to n // 2, since the frequencies f and n − f are one."""
        return np.arange(1, len(self.left) // 2 + 1)

    def order_by_position(self, grid: Shaped[np.ndarray, "a b *rest"]) -> Shaped[np.ndarray, "a b *rest"]:
        """Values by pair, indexed by the operands' positions instead. The measures of waves need that."""
        in_place = np.arange(len(self.left))
        if np.array_equal(self.left, in_place) and np.array_equal(self.right, in_place):
            return grid  # a layer may be too large to copy for nothing
        return grid[np.ix_(self.left, self.right)]

    def operands_at(self, positions: Int[np.ndarray, "*shape 2"]) -> Int[np.ndarray, "*shape 2"]:
        """The pair (a, b) that stands at each pair of positions."""
        return np.stack([self.left[positions[..., 0]], self.right[positions[..., 1]]], axis=-1)
