"""A network's clusters, fits, phases and embedding, with its untrained self as the control."""

import numpy as np
import xarray as xr

from arithmoscope.measures.clusters import share_of_power
from arithmoscope.modular.analyses.alignment import phase_alignment
from arithmoscope.modular.analyses.clouds import find_stages
from arithmoscope.modular.analyses.fits import cluster_fits, median_fits
from arithmoscope.modular.analyses.response import History, Model, respond, standing
from arithmoscope.modular.network import Network, on_grid
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.store.labelled import labelled


def analyse(
    model: Model, untrained: Network | None, history: History | None, clusters_settings: ClusterSettings
) -> xr.Dataset:
    grid, stages = respond(model, clusters_settings)
    key_frequencies = list(stages.clouds["layer 1"])
    control_r2 = control_share = np.nan
    if untrained is not None:
        before = on_grid(untrained)
        control_r2 = median_fits(find_stages(before.pre[:1], clusters_settings), "layer 1")[0]
        # Its own key frequencies are nearly all there are, so those would hold all its power.
        control_share = share_of_power(np.hstack(before.embeddings), key_frequencies)
    share = np.nan if grid.embeddings is None else share_of_power(np.hstack(grid.embeddings), key_frequencies)
    own = {
        "embedding_share": labelled("", share, "share of the embedding's power at the key frequencies"),
        "untrained_embedding_share": labelled("", control_share, "embedding_share before training"),
        "untrained_simple_r2": labelled("", control_r2, "the first layer's simple_r2 before training"),
    }
    measured = cluster_fits(stages).merge(phase_alignment(stages, grid.post[0]))
    return measured.assign(standing(grid, history) | own)
