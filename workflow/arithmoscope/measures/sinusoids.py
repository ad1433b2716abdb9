"""The sinusoids that Manifolds fits to neurons: simple neurons, second-order terms, and the three bases."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from arithmoscope.measures.pca import centre_points, explained_variance

Basis = Float[np.ndarray, "a b term"]


def wave(modulus: int, along_a: int, along_b: int) -> Basis:
    """The cosine and sine of 2π(`along_a`·a + `along_b`·b)/n over all pairs."""
    values = np.arange(modulus)
    angle = 2 * np.pi * (np.add.outer(along_a * values, along_b * values) % modulus) / modulus
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def torus_basis(modulus: int, frequency: int) -> Basis:
    """(cos θa, sin θa, cos θb, sin θb): two circles side by side (Eq. 6)."""
    return np.concatenate([wave(modulus, frequency, 0), wave(modulus, 0, frequency)], axis=-1)


def disc_basis(modulus: int, frequency: int) -> Basis:
    """The Pizza: the sum of the two circles (Eqs. 3 and 5)."""
    return wave(modulus, frequency, 0) + wave(modulus, 0, frequency)


def clock_basis(modulus: int, frequency: int) -> Basis:
    """The Clock, (cos(θa + θb), sin(θa + θb)) (Eq. 2): the torus under Appendix H's map to the circle."""
    x1, x2, x3, x4 = np.moveaxis(torus_basis(modulus, frequency), -1, 0)
    return np.stack([x1 * x3 - x2 * x4, x1 * x4 + x2 * x3], axis=-1)


def second_order_basis(modulus: int, frequency: int) -> Basis:
    """The terms at (f, f) and (f, −f) of the two-dimensional DFT (Appendix F)."""
    return np.concatenate([wave(modulus, frequency, sign * frequency) for sign in (1, -1)], axis=-1)


BASES = {
    "aligned_disc": disc_basis,
    "torus": torus_basis,
    "clock": clock_basis,
    "second_order": second_order_basis,
}


class NeuronFit(NamedTuple):
    """The share of each neuron's variance that a fit explains; 0 for a constant neuron."""

    simple: Float[np.ndarray, " neuron"]
    with_second_order: Float[np.ndarray, " neuron"]


def fit_neurons(grid: Float[np.ndarray, "a b neuron"], frequency: int) -> NeuronFit:
    """R² of Eq. 4 with an offset, two phases and one amplitude for both inputs; then with Appendix F's terms.

    The waves in a and in b are orthogonal, so the best common amplitude is the mean of their own.
    """
    modulus = len(grid)
    points = centre_points(grid)
    in_a = explained_variance(points, wave(modulus, frequency, 0))
    in_b = explained_variance(points, wave(modulus, 0, frequency))
    second_order = explained_variance(points, second_order_basis(modulus, frequency))
    simple = np.square(np.sqrt(in_a) + np.sqrt(in_b)) / 2
    total = np.square(points).sum(axis=0)
    total[total == 0] = 1
    return NeuronFit(simple / total, (simple + second_order) / total)
