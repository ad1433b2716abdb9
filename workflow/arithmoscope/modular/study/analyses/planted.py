"""The instruments, at this run's settings, on shapes whose answer is known: controls of M4, M9 and M10."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import find_stages
from arithmoscope.measures.homology import persistence
from arithmoscope.measures.pca import pooled_r_squared
from arithmoscope.measures.planted import SHAPE_OF, clock_neurons, planted_cloud
from arithmoscope.measures.sinusoids import clock_basis
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings, PlantedSettings
from arithmoscope.store.labelled import labelled

MODULUS, NEURONS = 59, 100


def summarise(
    planted_settings: PlantedSettings, homology_settings: HomologySettings, clusters_settings: ClusterSettings
) -> xr.Dataset:
    draws, noise = range(planted_settings.draws), planted_settings.noise
    found = [
        [
            persistence(
                planted_cloud(kind, np.random.default_rng([row, draw]), noise=noise),
                landmarks=homology_settings.landmarks,
                components=homology_settings.components,
            ).shape
            for draw in draws
        ]
        for row, kind in enumerate(SHAPE_OF)
    ]
    clocks = [_clock_share(np.random.default_rng(draw), noise, clusters_settings) for draw in draws]
    return xr.Dataset(
        {
            "expected": labelled("planted", list(SHAPE_OF.values()), "the shape that should be found"),
            "found": labelled("planted draw", found, "the shape that was found"),
            "clock_share": labelled(
                "draw", clocks, "share of a planted Clock's variance that Eq. 2 explains"
            ),
        },
        coords={"planted": list(SHAPE_OF)},
    )


def _clock_share(rng: np.random.Generator, noise: float, settings: ClusterSettings) -> float:
    """A Clock at a frequency that the clustering has to find, as it does a network's."""
    pre = clock_neurons(MODULUS, int(rng.integers(1, MODULUS)), rng.uniform(0, 2 * np.pi, NEURONS))
    clouds = find_stages([pre + noise * rng.normal(size=pre.shape)], settings).clouds["layer 1"]
    return max(
        (pooled_r_squared(cloud.points, clock_basis(MODULUS, f)) for f, cloud in clouds.items()), default=0
    )
