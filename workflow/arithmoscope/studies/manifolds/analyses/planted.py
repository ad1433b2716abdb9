"""The instruments, at this run's settings, on shapes whose answer is known: controls of M4, M9 and M10."""

from itertools import product

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import find_stages
from arithmoscope.measures.homology import SHAPES, persistence
from arithmoscope.measures.neighbour_homology import neighbour_betti
from arithmoscope.measures.pca import pooled_r_squared
from arithmoscope.measures.planted import SHAPE_OF, clock_neurons, planted_cloud
from arithmoscope.measures.sinusoids import clock_basis
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings, PlantedSettings
from arithmoscope.store.labelled import labelled

MODULUS = 59
NEURONS = 100


def summarise(
    planted_settings: PlantedSettings, homology_settings: HomologySettings, clusters_settings: ClusterSettings
) -> xr.Dataset:
    """Name the shapes of planted clouds by both methods, and fit Eq. 2 to planted Clocks."""
    draws = range(planted_settings.draws)
    noise = planted_settings.noise
    by_landmarks, by_neighbours = np.empty((2, len(SHAPE_OF), len(draws)), object)
    for (row, kind), draw in product(enumerate(SHAPE_OF), draws):
        cloud = planted_cloud(kind, np.random.default_rng([row, draw]), noise=noise)
        landmarks, components = homology_settings.landmarks, homology_settings.components
        by_landmarks[row, draw] = persistence(cloud, landmarks=landmarks, components=components).shape
        by_neighbours[row, draw] = SHAPES.get(neighbour_betti(cloud, homology_settings.neighbours), "other")
    clocks = [_clock_share(np.random.default_rng(draw), noise, clusters_settings) for draw in draws]
    return xr.Dataset(
        {
            "expected": labelled("planted", list(SHAPE_OF.values()), "the shape that should be found"),
            "found": labelled("planted draw", by_landmarks, "the shape that was found"),
            "by_neighbours": labelled(
                "planted draw", by_neighbours, "the shape that the paper's method found"
            ),
            "clock_share": labelled(
                "draw", clocks, "share of a planted Clock's variance that Eq. 2 explains"
            ),
        },
        coords={"planted": list(SHAPE_OF)},
    )


def _clock_share(rng: np.random.Generator, noise: float, settings: ClusterSettings) -> float:
    """The share of a planted Clock that Eq. 2 explains.

    The clustering has to find its frequency, as it does a network's.
    """
    pre = clock_neurons(MODULUS, int(rng.integers(1, MODULUS)), rng.uniform(0, 2 * np.pi, NEURONS))
    clouds = find_stages([pre + noise * rng.normal(size=pre.shape)], settings).clouds["layer 1"]
    return max(
        (pooled_r_squared(cloud.points, clock_basis(MODULUS, f)) for f, cloud in clouds.items()), default=0
    )
