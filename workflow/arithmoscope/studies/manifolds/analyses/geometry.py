"""A network's clusters, fits, phases and embedding, with its untrained self as the control."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.alignment import phase_alignment
from arithmoscope.instruments.fits import cluster_fits
from arithmoscope.instruments.performance import History, network_facts
from arithmoscope.instruments.stages import find_stages, stages_of
from arithmoscope.measures.clusters import share_of_power
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled

CONTROLLED = [
    "variance_ratio",
    "explained",
    "simple_r2",
    "second_order_share",
    "embedding_share",
    "doubled_share",
    "torus_distance",
    "raw_distance",
    "printed_distance",
    "diagonal_ratio",
]


def analyse(
    recording: Recording,
    untrained_recording: Recording | None,
    history: History | None,
    clusters_settings: ClusterSettings,
) -> xr.Dataset:
    """Measure the fits, phases and embedding, and each of `CONTROLLED` before training too."""
    stages = stages_of(recording, clusters_settings)
    key_frequencies = list(stages.clouds["layer 1"])
    measured = cluster_fits(stages).merge(phase_alignment(stages, recording.post[0]))
    measured = measured.assign(_embedding(recording, key_frequencies))
    control = xr.full_like(measured[CONTROLLED], np.nan, float)
    if untrained_recording is not None:
        untrained_stages = find_stages(
            untrained_recording.pre,
            clusters_settings,
            untrained_recording.post,
            task=untrained_recording.task,
        )
        alignment = phase_alignment(untrained_stages, untrained_recording.post[0])
        control = cluster_fits(untrained_stages).merge(alignment)
        # Its own key frequencies are nearly all there are, so those would hold all its power.
        control = control.assign(_embedding(untrained_recording, key_frequencies))
        control = control[CONTROLLED].reindex_like(measured)
    control["simple_r2"] = control.simple_r2.sel(stage="layer 1", drop=True)
    untrained = {
        f"untrained_{name}": control[name].assign_attrs(long_name=f"{name} before training")
        for name in CONTROLLED
    }
    return measured.assign(untrained).assign(network_facts(recording, history))


def _embedding(recording: Recording, key_frequencies: list[int]) -> dict[str, xr.Variable]:
    tables = recording.embeddings
    shares = (np.nan, np.nan) if tables is None else embedding_shares(np.hstack(tables), key_frequencies)
    return {
        "embedding_share": labelled("", shares[0], "share of the embedding's power at the key frequencies"),
        "doubled_share": labelled("", shares[1], "embedding_share, with each key frequency's double"),
    }


def embedding_shares(table: np.ndarray, key_frequencies: list[int]) -> tuple[float, float]:
    """The table's power at the key frequencies, and with their doubles, which need have no cluster."""
    doubles = [2 * f for f in key_frequencies]
    return share_of_power(table, key_frequencies), share_of_power(table, key_frequencies + doubles)
