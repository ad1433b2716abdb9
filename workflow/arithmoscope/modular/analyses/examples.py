"""The points that Figures 2–4 draw. Only a few networks have them, so gathering stays small."""

import xarray as xr

from arithmoscope.modular.analyses.portrait import portrait
from arithmoscope.modular.analyses.response import History, respond, standing
from arithmoscope.modular.network import Network
from arithmoscope.modular.settings.analysis import ClusterSettings


def analyse(model: Network, history: History | None, clusters_settings: ClusterSettings) -> xr.Dataset:
    grid, stages = respond(model, clusters_settings)
    return portrait(stages, grid.post[0], grid.embeddings[0]).assign(standing(grid.logits, history))
