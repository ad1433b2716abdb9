"""The names that planted clusters are given, at this run's settings: the confusion matrix of `form`."""

import numpy as np
import xarray as xr

from arithmoscope.measures.cluster_geometry import ClusterGeometry
from arithmoscope.measures.planted_clusters import FORM_OF, random_cluster
from arithmoscope.modular.settings.analysis import HomologySettings, PlantedSettings
from arithmoscope.store.labelled import labelled

VARIABLES = {
    "found": "the form that was found",
    "neurons": "neurons in the cluster",
    "modulus": "the modulus n",
    "noise": "share of the variance that is white noise",
    "square": "whether the waves are square",
}


def summarise(planted_settings: PlantedSettings, homology_settings: HomologySettings) -> xr.Dataset:
    """Plant random clusters of each kind, and record the form that each is given."""

    def measure(kind: str, rng: np.random.Generator) -> tuple[str | float, ...]:
        points, frequency, noise, square = random_cluster(kind, rng)
        geometry = ClusterGeometry(
            points, frequency, homology_settings.landmarks, homology_settings.components
        )
        return geometry.form, points.shape[-1], len(points), noise, square

    rows = [
        [measure(kind, np.random.default_rng([row, draw])) for draw in range(planted_settings.draws)]
        for row, kind in enumerate(FORM_OF)
    ]
    variables = {
        name: labelled("planted draw", [[case[column] for case in row] for row in rows], long_name)
        for column, (name, long_name) in enumerate(VARIABLES.items())
    }
    expected = labelled("planted", [*FORM_OF.values()], "the form that should be found")
    return xr.Dataset({"expected": expected, **variables}, coords={"planted": [*FORM_OF]})
