"""Where on the grid of inputs a neuron fires most (Manifolds, Section 5), and how far that is from a = b.

A phase is a position in remapped coordinates, f·a mod n, where neighbouring cells are neighbouring phases.
"""

import numpy as np
from jaxtyping import Float, Int, Shaped

from arithmoscope.measures.remapping import period, step

Grid = Float[np.ndarray, "a b neuron"]


def phase_by_maximum(grid: Grid, frequency: int) -> Int[np.ndarray, "neuron 2"]:
    """The phase of the pair on which each neuron is largest."""
    modulus = len(grid)
    pair = np.divmod(grid.reshape(modulus**2, -1).argmax(axis=0), modulus)
    return np.stack(pair, axis=-1) * frequency % modulus


def phase_by_centre_of_mass(grid: Grid, frequency: int) -> Float[np.ndarray, "neuron 2"]:
    """The circular mean of the phase, weighted by max(x, 0): Appendix G.1, corrected."""
    return _circular_mean(np.maximum(grid, 0), frequency)


def phase_as_printed(grid: Grid, frequency: int) -> Float[np.ndarray, "neuron 2"]:
    """Appendix G.1 as printed, with weights |x| and angles 2π·f⁻¹·i/n. It does not find the phase."""
    return _circular_mean(np.abs(grid), step(len(grid), frequency))


def raw_input(phase: Shaped[np.ndarray, "*shape"], modulus: int, frequency: int) -> Int[np.ndarray, "*shape"]:
    """The smallest input whose phase is nearest to the given one."""
    size = period(modulus, frequency)
    return np.rint(phase * size / modulus).astype(int) * step(modulus, frequency) % size


def torus_distance(phases: Shaped[np.ndarray, "*neuron 2"], modulus: int) -> Shaped[np.ndarray, " *neuron"]:
    """Steps from (a, b) to the diagonal, on a grid that wraps: min(|a − b|, n − |a − b|) (Section 6.1)."""
    gap = np.abs(phases[..., 0] - phases[..., 1])
    return np.minimum(gap, modulus - gap)


def distance_grid(modulus: int) -> Int[np.ndarray, "a b"]:
    """The torus distance of every cell. Its mean is that of uniform phases."""
    return torus_distance(np.moveaxis(np.indices((modulus, modulus)), 0, -1), modulus)


def shuffled_distance(phases: Int[np.ndarray, "neuron 2"], modulus: int) -> float:
    """The mean torus distance over all ways of dealing the neurons' second phases out among them."""
    left, right = (np.bincount(side, minlength=modulus) / len(side) for side in phases.T)
    return float(left @ distance_grid(modulus) @ right)


def _circular_mean(weights: Grid, frequency: int) -> Float[np.ndarray, "neuron 2"]:
    modulus = len(weights)
    phasor = np.exp(2j * np.pi * frequency * np.arange(modulus) / modulus)
    sums = np.stack([phasor @ weights.sum(axis=1), phasor @ weights.sum(axis=0)], axis=-1)
    return np.angle(sums) * modulus / (2 * np.pi) % modulus
