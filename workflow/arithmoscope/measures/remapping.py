"""Coordinates in which a neuron of any frequency has frequency 1 (Manifolds, Eq. 7)."""

import math

import numpy as np
from jaxtyping import Float

from arithmoscope.errors import UserError


def period(modulus: int, frequency: int) -> int:
    """After how many inputs the frequency repeats: the modulus itself, if that is prime."""
    if frequency % modulus == 0:
        raise UserError(f"Frequency {frequency} is a constant modulo {modulus}, and cannot be remapped.")
    return modulus // math.gcd(frequency, modulus)


def step(modulus: int, frequency: int) -> int:
    """Eq. 7's d: the step in a that advances the phase by the least amount."""
    return pow(frequency // math.gcd(frequency, modulus), -1, period(modulus, frequency))


def remap(grid: Float[np.ndarray, "a b *neuron"], frequency: int) -> Float[np.ndarray, "i j *neuron"]:
    """One period of the grid, reordered so that `remapped[i, j] = grid[i·d, j·d]`.

    Where the frequency shares a factor with the modulus, several inputs have one phase. They are averaged.
    """
    modulus = len(grid)
    size = period(modulus, frequency)
    repeats = modulus // size
    folded = grid.reshape(repeats, size, repeats, size, *grid.shape[2:]).mean(axis=(0, 2))
    order = np.arange(size) * step(modulus, frequency) % size
    return folded[np.ix_(order, order)]
