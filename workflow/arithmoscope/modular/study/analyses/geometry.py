"""A network's clusters, fits, phases and embedding, with its untrained self as the control."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.alignment import phase_alignment
from arithmoscope.instruments.fits import cluster_fits, median_fits
from arithmoscope.instruments.performance import History, network_facts
from arithmoscope.instruments.stages import find_stages, stages_of
from arithmoscope.measures.clusters import share_of_power
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled


def analyse(
    recording: Recording,
    untrained_recording: Recording | None,
    history: History | None,
    clusters_settings: ClusterSettings,
) -> xr.Dataset:
    stages = stages_of(recording, clusters_settings)
    key_frequencies = list(stages.clouds["layer 1"])
    control_r2, shares, control_shares = np.nan, (np.nan, np.nan), (np.nan, np.nan)
    if (before := untrained_recording) is not None and before.embeddings is not None:
        control_r2 = median_fits(find_stages(before.pre[:1], clusters_settings, task=before.task), "layer 1")[
            0
        ]
        # Its own key frequencies are nearly all there are, so those would hold all its power.
        control_shares = embedding_shares(np.hstack(before.embeddings), key_frequencies)
    if recording.embeddings is not None:
        shares = embedding_shares(np.hstack(recording.embeddings), key_frequencies)
    own = {
        "embedding_share": labelled("", shares[0], "share of the embedding's power at the key frequencies"),
        "untrained_embedding_share": labelled("", control_shares[0], "embedding_share before training"),
        "doubled_share": labelled("", shares[1], "embedding_share, with each key frequency's double"),
        "untrained_doubled_share": labelled("", control_shares[1], "doubled_share before training"),
        "untrained_simple_r2": labelled("", control_r2, "the first layer's simple_r2 before training"),
    }
    measured = cluster_fits(stages).merge(phase_alignment(stages, recording.post[0]))
    return measured.assign(network_facts(recording, history) | own)


def embedding_shares(table: np.ndarray, key_frequencies: list[int]) -> tuple[float, float]:
    """The table's power at the key frequencies, and with their doubles, which need have no cluster."""
    doubles = [2 * f for f in key_frequencies]
    return share_of_power(table, key_frequencies), share_of_power(table, key_frequencies + doubles)
