"""Bottleneck distances between the persistence diagrams of one-layer networks, by architecture."""

from itertools import combinations_with_replacement, product

import numpy as np
import xarray as xr

from arithmoscope.measures.homology import bottleneck
from arithmoscope.modular.settings.analysis import BottleneckSettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import largest_cluster, select

STAGES = ["layer 1", "logits"]
DEGREES = [1, 2]


def summarise(topology: xr.Dataset, bottleneck_settings: BottleneckSettings) -> xr.Dataset:
    """Compare networks' largest clusters, for each two architectures and for each with itself.

    No network is in two comparisons of a pair of architectures, so those are independent.
    """
    pairs = list(combinations_with_replacement(NAMES, 2))
    most = bottleneck_settings.pairs
    diagrams = {key: _diagrams(topology, *key, 2 * most) for key in product(NAMES, STAGES)}
    distances = np.full((len(pairs), len(STAGES), len(DEGREES), most), np.nan)
    for (row, (first, second)), (column, stage) in product(enumerate(pairs), enumerate(STAGES)):
        left, right = diagrams[first, stage], diagrams[second, stage]
        if first == second:
            left, right = left[::2], right[1::2]
        for index, (left_bars, right_bars) in enumerate(zip(left[:most], right, strict=False)):
            distances[row, column, :, index] = [
                bottleneck(left_bars[degree], right_bars[degree]) for degree in DEGREES
            ]
    return xr.Dataset(
        {
            "distance": labelled(
                "pair stage degree comparison", distances, "bottleneck distance, in RMS radii"
            )
        },
        coords={
            "stage": STAGES,
            "degree": DEGREES,
            "first": ("pair", [first for first, _ in pairs]),
            "second": ("pair", [second for _, second in pairs]),
        },
    )


def _diagrams(topology: xr.Dataset, architecture: str, stage: str, most: int) -> list[np.ndarray]:
    """The bars of the largest cluster, for each of the first `most` networks that has one."""
    networks = select(topology, architecture).sel(stage=stage)[["neurons", "bars"]]
    largest = [largest_cluster(networks.isel(network=i)) for i in range(min(most, networks.sizes["network"]))]
    return [cluster.bars.values for cluster in largest if cluster is not None]
