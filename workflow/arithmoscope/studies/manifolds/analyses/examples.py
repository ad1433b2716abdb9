"""The points that Figures 2–4 draw. Only a few networks have them, so gathering stays small."""

import xarray as xr

from arithmoscope.instruments.performance import History, network_facts
from arithmoscope.instruments.portrait import portrait
from arithmoscope.instruments.stages import stages_of
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.recording import Recording


def analyse(recording: Recording, history: History | None, clusters_settings: ClusterSettings) -> xr.Dataset:
    """Take the portrait of a network's largest cluster, from the embedding to the logits."""
    stages = stages_of(recording, clusters_settings)
    embedding = None if recording.embeddings is None else recording.embeddings[0]
    return portrait(stages, recording.post[0], embedding).assign(network_facts(recording, history))
