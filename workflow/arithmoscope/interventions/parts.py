"""A layer taken apart into linear pieces: its harmonics, its clusters' forms and its cosets."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.measures.cosets import best_cosets
from arithmoscope.measures.forms import ClusterWaves
from arithmoscope.measures.purity import TERMS, term_means
from arithmoscope.recordings.recording import Layer
from arithmoscope.tasks.subgroups import proper_subgroups
from arithmoscope.tasks.task import Task, harmonics_of

# For each neuron, a function of a, one of b, one of the answer and one of a − b, by position in the group.
Piece = Float[np.ndarray, "term position neuron"]
Neurons = Int[np.ndarray, " chosen"] | slice
Component = TypeVar("Component", bound=np.ndarray)

ALL = slice(None)


class LayerParts:
    """The pieces of one layer.

    Pairs that lie outside the task's group, as with a 0 in a product, have none.
    """

    def __init__(self, pre: Layer, task: Task) -> None:
        self.pre = pre
        self._harmonics = harmonics = harmonics_of(task)
        self._by_position = grid = harmonics.order_by_position(pre)
        self._mean = grid.mean(axis=(0, 1), dtype=float).astype(np.float32)
        self._quotients = harmonics.product[:, harmonics.inverses]
        if harmonics.cyclic:
            self._terms = term_means(grid) - self._mean
        else:
            by_answer = grid[np.arange(len(grid))[:, None], harmonics.product[harmonics.inverses]]
            means = np.stack([grid.mean(axis=1), grid.mean(axis=0), by_answer.mean(axis=0)]) - self._mean
            self._terms = np.pad(means, ((0, 1), (0, 0), (0, 0)))

    def nothing(self) -> Piece:
        return np.zeros_like(self._terms)

    def harmonics(self, numbers: Iterable[int], neurons: Neurons = ALL) -> Piece:
        """Give what some neurons hold of these harmonics, which count from 1."""
        piece = self.nothing()
        for number in numbers:
            projector = self._harmonics.projectors[number - 1][self._quotients].astype(np.float32)
            waves = projector @ self._terms[..., neurons]
            if 2 * number == self._harmonics.order:  # where a wave in a − b is the one in a + b
                waves[TERMS.index("a-b")] = 0
            piece[..., neurons] += waves
        return piece

    def form(self, form: str, frequency: int, neurons: Neurons, by_power: bool = True) -> Piece:
        """Give the nearest disc, torus or Clock to a cluster of a cyclic task."""
        n = self._harmonics.order
        amplitudes = ClusterWaves.of(self._by_position[..., neurons], frequency).fitted(form, by_power)
        turns = np.exp(2j * np.pi * frequency * np.arange(n) / n) * (1 if 2 * frequency == n else np.sqrt(2))
        piece = self.nothing()
        piece[..., neurons] = (turns[:, None] * amplitudes[:, None]).real
        return piece

    def cosets(self, neurons: Neurons = ALL) -> Piece:
        """Give each neuron's means on the cosets that fit it best, in a and in b.

        A subgroup must have as many elements as cosets, since those of a small one keep much of any function.
        """
        piece = self.nothing()
        group = self._harmonics
        if subgroups := [
            members for members in proper_subgroups(group.product) if len(members) ** 2 >= group.order
        ]:
            for term in range(2):
                values = self._terms[term][:, neurons]
                piece[term][:, neurons] = best_cosets(values, self._harmonics.product, subgroups).means
        return piece

    def turning(self, frequency: int, in_a: float, in_b: float = 0) -> Piece:
        """Give what must be added to turn one frequency's waves by an angle in a, and by one in b."""
        spectrum = np.fft.rfft(self.harmonics([frequency]), axis=1)
        angles = np.array([in_a, in_b, in_a + in_b, in_a - in_b])[:, None, None]
        return np.fft.irfft(spectrum * (np.exp(1j * angles) - 1), self._harmonics.order, axis=1).astype("f4")

    def only(self, piece: Piece) -> Layer:
        """Give the layer with nothing but a piece, and each neuron's mean."""
        return self._with(self._on_grid(piece) + self._mean)

    def without(self, piece: Piece) -> Layer:
        return self._with(self._by_position - self._on_grid(piece))

    def _on_grid(self, piece: Piece) -> Layer:
        of_a, of_b, of_answer, of_difference = piece
        grid = of_a[:, None] + of_b
        for term, positions in ((of_answer, self._harmonics.product), (of_difference, self._quotients)):
            if term.any():
                grid += term[positions]
        return grid

    def _with(self, by_position: Layer) -> Layer:
        if self._by_position is self.pre:
            return by_position
        layer = self.pre.copy()
        layer[self._harmonics.left[:, None], self._harmonics.right] = by_position
        return layer


def scrambled(component: Component, rng: np.random.Generator) -> Component:
    """Give a component's matched control: the same functions, as strong in each neuron, in other directions.

    Each neuron that has any of it gets another such neuron's, with a random sign.
    """
    sizes = np.sqrt(np.square(component).reshape(-1, component.shape[-1]).sum(axis=0))
    holders = np.flatnonzero(sizes > 1e-6 * sizes.max())
    donors = np.arange(len(sizes))
    donors[holders] = rng.permutation(holders)
    factors = rng.choice((-1, 1), len(sizes)) * sizes / np.where(sizes > 0, sizes, 1)[donors]
    return component.take(donors, axis=-1) * factors.astype(component.dtype)
