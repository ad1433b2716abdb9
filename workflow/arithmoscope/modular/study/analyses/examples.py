"""The points that Figures 2–4 draw. Only a few networks have them, so gathering stays small."""

import xarray as xr

from arithmoscope.instruments.portrait import portrait
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.modular.study.analyses.response import History, Model, respond, standing


def analyse(model: Model, history: History | None, clusters_settings: ClusterSettings) -> xr.Dataset:
    grid, stages = respond(model, clusters_settings)
    embedding = None if grid.embeddings is None else grid.embeddings[0]
    return portrait(stages, grid.post[0], embedding).assign(standing(grid, history))
