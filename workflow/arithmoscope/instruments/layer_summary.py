"""One layer's frequency clusters in a few numbers that suit any task and any source of activations."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.shapes import SHAPES, geometry_of
from arithmoscope.instruments.stages import Stages
from arithmoscope.measures.pca import principal_components
from arithmoscope.measures.purity import median_purity
from arithmoscope.measures.remapping import period
from arithmoscope.modular.settings.analysis import HomologySettings
from arithmoscope.store.labelled import labelled

SHORTEST_PERIOD = 10  # at which an exact disc, circle and torus are told apart
COMPONENTS = 4


def layer_summary(stages: Stages, homology: HomologySettings, clusters: int | None = None) -> xr.Dataset:
    """The first layer's purity, and its clusters' components, locking and shapes.

    Means weigh clusters by their neurons. Shapes are of the largest `clusters`.
    """
    spectrum = stages.layers["layer 1"].spectrum
    clouds = sorted(stages.clouds["layer 1"].values(), key=lambda cloud: -cloud.neurons)
    geometries = {cloud: geometry_of(cloud, homology) for cloud in clouds}
    periods = {cloud: period(stages.modulus, cloud.frequency) for cloud in clouds}
    resolved = [cloud for cloud in clouds if periods[cloud] >= SHORTEST_PERIOD]
    shapes = [geometries[cloud].shape for cloud in resolved[:clusters]]
    # At n/2 a wave has one dimension and no phase.
    waves = [cloud for cloud in clouds if periods[cloud] > 2]
    measures = [
        [*principal_components(cloud.points, COMPONENTS).variance_ratio, *geometries[cloud].waves.locking]
        for cloud in waves
    ]
    weights = [cloud.neurons for cloud in waves]
    means = np.average(measures, axis=0, weights=weights) if waves else np.full(COMPONENTS + 2, np.nan)
    power = spectrum.power[..., spectrum.live].sum(axis=(1, 2))
    return xr.Dataset(
        {
            "purity": labelled(
                "", median_purity(spectrum), "median share of a live neuron's power at one frequency"
            ),
            "clusters": labelled("", len(clouds), "frequency clusters"),
            "variance_ratio": labelled(
                "component", means[:COMPONENTS], "a cluster's variance in a component"
            ),
            "locking": labelled(
                "pairing", means[COMPONENTS:], "how constant φa ∓ φb is across a cluster, 0 to 1"
            ),
            "second_order": labelled(
                "", power[2:].sum() / (power.sum() or np.nan), "share of the live neurons' power at (f, ±f)"
            ),
            "shape_share": labelled(
                "manifold",
                [shapes.count(shape) / len(shapes) if shapes else np.nan for shape in SHAPES],
                f"share of the clusters of period {SHORTEST_PERIOD} and up",
            ),
        },
        {"component": np.arange(1, COMPONENTS + 1), "pairing": ["difference", "sum"], "manifold": [*SHAPES]},
    )
