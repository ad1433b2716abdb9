"""The forms and shapes of a network's clusters, in each layer and in the logits."""

import xarray as xr

from arithmoscope.instruments.performance import History, network_facts
from arithmoscope.instruments.shapes import cluster_shapes
from arithmoscope.instruments.stages import stages_of
from arithmoscope.measures.homology import SHAPES
from arithmoscope.measures.neighbour_homology import neighbour_betti
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.recordings.recording import Recording


def analyse(
    recording: Recording,
    history: History | None,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
) -> xr.Dataset:
    """Name each cluster's shape, by landmarks and by the paper's nearest neighbours."""
    stages = stages_of(recording, clusters_settings)
    betti = stages.each(lambda cloud: neighbour_betti(cloud.points, homology_settings.neighbours))
    as_published = {
        "neighbour_betti": stages.by_cluster(
            betti.__getitem__, "Betti number of the graph of nearest neighbours", degree=3
        ),
        "neighbour_manifold": stages.by_cluster(
            lambda cloud: SHAPES.get(betti[cloud], "other"), "the shape that those numbers alone name", ""
        ),
    }
    return cluster_shapes(stages, homology_settings).assign(network_facts(recording, history) | as_published)
