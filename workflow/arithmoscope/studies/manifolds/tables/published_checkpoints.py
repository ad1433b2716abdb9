"""Zhong et al.'s checkpoints, and a user's outside models, under the same instruments."""

import xarray as xr

from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.names import PUBLISHED

TITLE = "Zhong et al.'s checkpoints and outside models"
CAPTION = (
    "One row for each first-layer cluster of each model in modular.zhong_folder and modular.outside_models. "
    "Read the accuracy first: the geometry of a network that fails the task says little about how the task "
    "is solved."
)


def tabulate(behaviour: xr.Dataset, geometry: xr.Dataset, topology: xr.Dataset) -> Rows:
    rows: list[dict[str, object]] = []
    for network in behaviour.network.values[behaviour.population.isin(["published", "outside"]).values]:
        metrics = behaviour.sel(network=network, statistic="avg")
        layer = geometry.sel(network=network, stage="layer 1")
        about = {
            "checkpoint": f"{network} {PUBLISHED.get(metrics.architecture.item(), '')}".strip(),
            "accuracy": metrics.accuracy.item(),
            "solves the task": None if metrics.accuracy.isnull() else metrics.accuracy.item() == 1,
            "gradient symmetricity": metrics.gradient_symmetricity.item(),
            "distance irrelevance": metrics.distance_irrelevance.item(),
        }
        frequencies = layer.neurons.dropna("frequency").frequency.values
        if not len(frequencies):
            rows.append(about)
        for frequency in frequencies:
            cluster = layer.sel(frequency=frequency)
            shape = topology.manifold.sel(network=network, stage="layer 1", frequency=frequency)
            rows.append(
                {
                    **about,
                    "frequency": cluster.frequency.item(),
                    "neurons": int(cluster.neurons),
                    "two components": cluster.variance_ratio.sel(component=[1, 2]).sum().item(),
                    "shape": shape.item(),
                }
            )
    return rows
