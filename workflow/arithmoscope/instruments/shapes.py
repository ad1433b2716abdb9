"""Each cluster's persistence diagram, Betti numbers and shape (Manifolds, Section 5)."""

import numpy as np
import xarray as xr
from jaxtyping import Float

from arithmoscope.instruments.stages import Stages
from arithmoscope.measures.homology import LONG, Persistence, persistence
from arithmoscope.measures.remapping import period
from arithmoscope.modular.settings.analysis import HomologySettings

BARS = 8
SHAPES = ("disc", "circle", "torus", "other")


def cluster_shapes(stages: Stages, settings: HomologySettings) -> xr.Dataset:
    found = stages.each(
        lambda cloud: persistence(
            cloud.points,
            landmarks=settings.landmarks,
            components=settings.components,
            period=period(stages.modulus, cloud.frequency),
        )
    )
    return xr.Dataset(
        {
            "neurons": stages.sizes(),
            "manifold": stages.by_cluster(
                lambda cloud: found[cloud].shape, "disc, circle, torus or other", ""
            ),
            "betti": stages.by_cluster(lambda cloud: found[cloud].betti, "Betti number", degree=3),
            "long_bar": stages.by_cluster(
                lambda cloud: np.multiply(LONG, found[cloud].resolution),
                "length beyond which a bar counts",
                degree=3,
            ),
            "bars": stages.by_cluster(
                lambda cloud: _longest(found[cloud]),
                "the longest bars, in root-mean-square radii",
                degree=3,
                bar=BARS,
                end=2,
            ),
        },
        coords={**stages.coords, "degree": [0, 1, 2], "end": ["birth", "death"]},
    )


def _longest(found: Persistence) -> Float[np.ndarray, "degree bar 2"]:
    padding = np.full((BARS, 2), np.nan)
    return np.stack([np.vstack([bars, padding])[:BARS] for bars in found.bars])
