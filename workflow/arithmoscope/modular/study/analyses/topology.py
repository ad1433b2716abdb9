"""The shapes of a network's clusters, in each layer and in the logits."""

import xarray as xr

from arithmoscope.instruments.performance import History, network_facts
from arithmoscope.instruments.shapes import cluster_shapes
from arithmoscope.instruments.stages import stages_of
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.recordings.recording import Recording


def analyse(
    recording: Recording,
    history: History | None,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
) -> xr.Dataset:
    stages = stages_of(recording, clusters_settings)
    return cluster_shapes(stages, homology_settings).assign(network_facts(recording, history))
