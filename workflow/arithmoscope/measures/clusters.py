"""Frequency clusters: the live neurons of a layer, grouped by key frequency (Manifolds, Appendix A.2)."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.measures.purity import LIVE_THRESHOLD, Spectrum, spectrum

SMALLEST_CLUSTER = 5


class Clusters(NamedTuple):
    """Each cluster's neurons, by its frequency. `strays` holds the groups too small to count."""

    spectrum: Spectrum
    members: dict[int, Int[np.ndarray, " neuron"]]
    strays: dict[int, Int[np.ndarray, " neuron"]]


def frequency_clusters(
    pre: Float[np.ndarray, "a b neuron"],
    live_threshold: float = LIVE_THRESHOLD,
    smallest: int = SMALLEST_CLUSTER,
) -> Clusters:
    """Group a layer's live neurons by key frequency, in rising order. A cluster has at least `smallest`."""
    return group_neurons(spectrum(pre, live_threshold), smallest)


def group_neurons(layer: Spectrum, smallest: int) -> Clusters:
    """Group a layer's live neurons by key harmonic. One with no power at any harmonic belongs to none."""
    tuned = layer.live & (layer.purity > 0)
    groups = {
        int(frequency): np.flatnonzero(tuned & (layer.key_frequency == frequency))
        for frequency in np.unique(layer.key_frequency[tuned])
    }
    return Clusters(
        layer,
        members={frequency: group for frequency, group in groups.items() if len(group) >= smallest},
        strays={frequency: group for frequency, group in groups.items() if len(group) < smallest},
    )


def share_of_power(table: Float[np.ndarray, "token feature"], frequencies: list[int]) -> float:
    """The share of an embedding table's variance that lies at these frequencies (Manifolds, Eq. 1).

    The frequencies f and n − f are one, so either may be given.
    """
    modulus = len(table)
    power = np.square(np.abs(np.fft.fft(table - table[0], axis=0))).sum(axis=1)[1:]
    folded = np.minimum(np.arange(1, modulus), np.arange(modulus - 1, 0, -1))
    chosen = np.isin(folded, [min(f % modulus, -f % modulus) for f in frequencies])
    return float(power[chosen].sum() / (power.sum() or 1))
