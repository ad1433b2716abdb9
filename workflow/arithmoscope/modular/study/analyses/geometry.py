"""A network's clusters, fits, phases and embedding, with its untrained self as the control."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.alignment import phase_alignment
from arithmoscope.instruments.fits import cluster_fits, median_fits
from arithmoscope.instruments.stages import find_stages
from arithmoscope.measures.clusters import share_of_power
from arithmoscope.modular.models.network import Network, on_grid
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.modular.study.analyses.response import History, Model, respond, standing
from arithmoscope.store.labelled import labelled


def analyse(
    model: Model, untrained: Network | None, history: History | None, clusters_settings: ClusterSettings
) -> xr.Dataset:
    grid, stages = respond(model, clusters_settings)
    key_frequencies = list(stages.clouds["layer 1"])
    control_r2, shares, control_shares = np.nan, (np.nan, np.nan), (np.nan, np.nan)
    if untrained is not None:
        before = on_grid(untrained)
        control_r2 = median_fits(find_stages(before.pre[:1], clusters_settings), "layer 1")[0]
        # Its own key frequencies are nearly all there are, so those would hold all its power.
        control_shares = embedding_shares(np.hstack(before.embeddings), key_frequencies)
    if grid.embeddings is not None:
        shares = embedding_shares(np.hstack(grid.embeddings), key_frequencies)
    own = {
        "embedding_share": labelled("", shares[0], "share of the embedding's power at the key frequencies"),
        "untrained_embedding_share": labelled("", control_shares[0], "embedding_share before training"),
        "doubled_share": labelled("", shares[1], "embedding_share, with each key frequency's double"),
        "untrained_doubled_share": labelled("", control_shares[1], "doubled_share before training"),
        "untrained_simple_r2": labelled("", control_r2, "the first layer's simple_r2 before training"),
    }
    measured = cluster_fits(stages).merge(phase_alignment(stages, grid.post[0]))
    return measured.assign(standing(grid, history) | own)


def embedding_shares(table: np.ndarray, key_frequencies: list[int]) -> tuple[float, float]:
    """The table's power at the key frequencies, and with their doubles, which need have no cluster."""
    doubles = [min(2 * f, len(table) - 2 * f) for f in key_frequencies]
    return share_of_power(table, key_frequencies), share_of_power(table, key_frequencies + doubles)
