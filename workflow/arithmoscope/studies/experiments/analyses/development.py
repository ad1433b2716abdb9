"""A modular network's first layer at the end of training and, where its weights were kept, at each check."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import xarray as xr

from arithmoscope.instruments.layer_summary import layer_summary
from arithmoscope.instruments.performance import History, older_metrics
from arithmoscope.instruments.stages import Stages, find_stages
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.settings.experiments import TrackingSettings

UNTRAINED_CLUSTERS = 3  # before training nearly every frequency has a cluster, and the largest stand for all


def analyse(
    recording: Recording,
    untrained_recording: Recording,
    recordings_by_check: Iterable[Recording],
    history: History,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
    tracking_settings: TrackingSettings,
) -> xr.Dataset:
    """Summarise the first layer after training and before it, and at each check whose weights were kept."""

    def first_layer(network: Recording) -> Stages:
        # The operands stay as they are numbered, so that `locking` shows which pairing a task leads to.
        return find_stages(network.pre[:1], clusters_settings)

    assert recording.split is not None
    coarser = replace(homology_settings, landmarks=tracking_settings.landmarks)
    untrained = layer_summary(first_layer(untrained_recording), coarser, UNTRAINED_CLUSTERS)
    final = layer_summary(first_layer(recording), homology_settings).assign(
        untrained_shape_share=untrained.shape_share,
        untrained_locking=untrained.locking,
        test_pairs=labelled("", len(recording.split.test), "pairs that training never showed"),
        accuracy=labelled("", 100 * history["test_accuracy"][-1], "test accuracy at the end (%)"),
        capped=labelled("", history["capped"][-1], "training reached its cap with the stopping rule unmet"),
    )
    if "weights" not in history:
        return final
    checks = []
    for latest in recordings_by_check:
        checks.append(layer_summary(first_layer(latest), coarser, 1))
    tracked = xr.concat(checks, "epoch", data_vars="all").assign(
        accuracy=labelled("epoch", 100 * history["test_accuracy"], "test accuracy (%)")
    )
    tracked = tracked.rename({name: f"tracked_{name}" for name in tracked.data_vars})
    merged = xr.merge([final, tracked, older_metrics(latest)])
    return merged.assign_coords(epoch=np.asarray(history["epoch"]))
