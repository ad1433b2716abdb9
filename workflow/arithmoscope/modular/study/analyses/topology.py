"""The shapes of a network's clusters, in each layer and in the logits."""

import xarray as xr

from arithmoscope.instruments.shapes import cluster_shapes
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.modular.study.analyses.response import History, Model, respond, standing


def analyse(
    model: Model,
    history: History | None,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
) -> xr.Dataset:
    grid, stages = respond(model, clusters_settings)
    return cluster_shapes(stages, homology_settings).assign(standing(grid, history))
