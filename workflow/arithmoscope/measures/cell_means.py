"""The mean of many vectors in each of some cells, gathered a batch at a time."""

import numpy as np
from jaxtyping import Bool, Float, Int


class CellMeans:
    """Sums whose size does not grow with the examples.

    The means are adjusted by least squares for a second label, which is no part of what is measured.
    """

    def __init__(
        self,
        cells: Int[np.ndarray, " example"],
        nuisance: Int[np.ndarray, " example"],
        counted: Bool[np.ndarray, " example"],
    ) -> None:
        self._count = int(cells.max()) + 1
        self._labels = np.c_[cells, self._count + nuisance]
        self._counted = counted
        columns = int(self._labels.max()) + 1
        together = np.zeros((columns, columns))
        for first in self._labels[counted].T:
            for second in self._labels[counted].T:
                np.add.at(together, (first, second), 1)
        self._solver = np.linalg.pinv(together, hermitian=True)[: self._count].astype(np.float32)
        self._origins: dict[str, np.ndarray] = {}
        self._sums: dict[str, np.ndarray] = {}
        self._squares: dict[str, np.ndarray] = {}

    def add(
        self, name: str, examples: Int[np.ndarray, " batch"], values: Float[np.ndarray, "batch feature"]
    ) -> None:
        # Taken from the first vector, since a few features of a language model are huge and nearly constant.
        values = (values - self._origins.setdefault(name, values[0].copy()))[self._counted[examples]]
        labels = self._labels[examples][self._counted[examples]]
        design = (labels[..., None] == np.arange(self._solver.shape[1])).any(axis=1).astype(np.float32)
        self._sums[name] = self._sums.get(name, 0) + design.T @ values
        self._squares[name] = self._squares.get(name, 0) + np.square(values).sum(axis=0, dtype=float)

    def means(self, name: str) -> Float[np.ndarray, "cell feature"]:
        """Give each cell's mean, less the mean of all cells."""
        means = self._solver @ self._sums[name]
        return means - means.mean(axis=0)

    def variance(self, name: str) -> Float[np.ndarray, " feature"]:
        """Give each feature's variance over the examples."""
        count = self._counted.sum()
        mean = self._sums[name][: self._count].sum(axis=0, dtype=float) / count
        return np.maximum(self._squares[name] / count - mean**2, 0)
