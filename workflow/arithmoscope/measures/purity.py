"""How much of each neuron's response lies at a single frequency.

The stopping rule and the analyses share this. It takes NumPy arrays, and also JAX's inside a compiled
function, so that training need not move activations off its device.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from arithmoscope.tasks.harmonics import Harmonics

TERMS = ("a", "b", "a+b", "a-b")
"""What a sinusoid of frequency f can be a function of: the 2-D DFT at (f, 0), (0, f), (f, f), (f, −f)."""

LIVE_THRESHOLD = 0.01

Grid = Float[np.ndarray, "a b neuron"]
Power = Float[np.ndarray, "term frequency neuron"]


class Spectrum(NamedTuple):
    """Each neuron's variance over the grid, split by frequency. Frequencies f and n − f are one.

    `power[t, f]` is the variance of the sinusoid of frequency f in `TERMS[t]`, for f from 0 to n // 2; the
    mean is left out, so `power[:, 0]` is zero. `variance` also holds what lies at no such frequency.
    `purity` is the share of `variance` at `key_frequency`, all four terms together, and 0 for a constant.
    """

    power: Float[np.ndarray, "term frequency neuron"]
    variance: Float[np.ndarray, " neuron"]
    key_frequency: Int[np.ndarray, " neuron"]
    purity: Float[np.ndarray, " neuron"]
    live: Bool[np.ndarray, " neuron"]


def spectrum(pre: Grid, live_threshold: float = LIVE_THRESHOLD) -> Spectrum:
    """The spectrum of one layer's pre-activations, whose operands are positions on a circle.

    A neuron is live if its standard deviation over the grid is more than `live_threshold` times the layer's
    largest, and its ReLU's range more than the square of that times the largest.
    """
    return _spectrum(pre, None, live_threshold, _power_by_frequency)


def harmonic_spectrum(
    pre: Grid, harmonics: Harmonics | None, live_threshold: float = LIVE_THRESHOLD, post: Grid | None = None
) -> Spectrum:
    """A layer's spectrum where operands are positions in any group, with its harmonics as frequencies.

    The terms are then a, b and their product. Without harmonics, no neuron has any power at one. `post` has
    the activations, where the nonlinearity need not be a ReLU.
    """
    if harmonics is None:
        return _spectrum(pre, post, live_threshold, lambda grid: np.zeros((len(TERMS), 2, grid.shape[-1])))
    if harmonics.cyclic:
        return _spectrum(pre, post, live_threshold, _power_by_frequency)
    return _spectrum(pre, post, live_threshold, lambda grid: _power_by_harmonic(grid, harmonics))


def _power_by_frequency(centred: Grid) -> Power:
    xp = centred.__array_namespace__()
    n = len(centred)
    amplitude = xp.abs(xp.fft.rfft(term_means(centred), axis=1)) / n
    return amplitude**2 * _multiplicity(n).astype(amplitude.dtype)


def _power_by_harmonic(centred: Grid, harmonics: Harmonics) -> Power:
    xp = centred.__array_namespace__()
    product = harmonics.product
    along_product = centred[np.arange(len(product))[:, None], product[harmonics.inverses]]
    means = centred.mean(axis=1), centred.mean(axis=0), along_product.mean(axis=0)
    power = xp.stack([harmonics.projectors @ (f[product] * f).mean(axis=1) for f in means])
    return xp.pad(xp.maximum(power, 0), ((0, 1), (1, 0), (0, 0)))


def _spectrum(
    pre: Grid, post: Grid | None, live_threshold: float, power_of: Callable[[Grid], Power]
) -> Spectrum:
    xp = pre.__array_namespace__()
    centred = pre - pre[0, 0]  # makes a constant neuron exactly zero, which its rounded mean would not
    centred = centred - centred.mean(axis=0).mean(axis=0)
    variance = (centred * centred).mean(axis=0).mean(axis=0)

    power = power_of(centred)
    by_frequency = power.sum(axis=0)[1:]
    purity = xp.minimum(by_frequency.max(axis=0) / xp.where(variance > 0, variance, 1), 1)
    if post is None:
        swing = xp.maximum(pre.max(axis=(0, 1)), 0) - xp.maximum(pre.min(axis=(0, 1)), 0)
    else:
        swing = post.max(axis=(0, 1)) - post.min(axis=(0, 1))
    live = (variance > live_threshold**2 * variance.max()) & (swing > live_threshold**2 * swing.max())
    return Spectrum(power, variance, by_frequency.argmax(axis=0) + 1, purity, live)


def term_means(grid: Float[np.ndarray, "a b neuron"]) -> Float[np.ndarray, "term value neuron"]:
    """Each neuron's mean at each value of each of `TERMS`.

    A line through the 2-D DFT is the 1-D DFT of the means across that direction, which is far cheaper.
    """
    n = grid.shape[0]
    a, k = np.ogrid[:n, :n]
    along_sum, along_difference = grid[a, (k - a) % n], grid[a, (a - k) % n]
    means = [grid.mean(axis=1), grid.mean(axis=0), along_sum.mean(axis=0), along_difference.mean(axis=0)]
    return grid.__array_namespace__().stack(means)


def median_purity(layer: Spectrum) -> Float[np.ndarray, ""]:
    """The median purity of the live neurons, and 0 where there are none."""
    xp = layer.purity.__array_namespace__()
    return xp.nanmedian(xp.where(layer.live, layer.purity, xp.where(layer.live.any(), xp.nan, 0)))


def weighted_purity(layer: Spectrum) -> float:
    """The share of the live neurons' variance that lies at their key frequencies, or 0 if none is live."""
    variance = layer.variance[layer.live]
    return float(layer.purity[layer.live] @ variance / (variance.sum() or 1))


def _multiplicity(n: int) -> Float[np.ndarray, "term frequency 1"]:
    """How many cells of the 2-D DFT each entry of `power` stands for."""
    cells = np.full((len(TERMS), n // 2 + 1, 1), 2.0)
    cells[:, 0] = 0
    if n % 2 == 0:  # n/2 is its own conjugate, and there (f, −f) is the same cell as (f, f)
        cells[:, -1, 0] = (1, 1, 1, 0)
    return cells
