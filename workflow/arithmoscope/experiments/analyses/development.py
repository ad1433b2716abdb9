"""A modular network's first layer at the end of training and, where its weights were kept, at each check."""

from dataclasses import replace

import numpy as np
import xarray as xr

from arithmoscope.experiments.settings import TrackingSettings
from arithmoscope.instruments.layer_summary import layer_summary
from arithmoscope.modular.models.network import Network, on_grid, with_weights
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.modular.study.analyses.behaviour import older_metrics
from arithmoscope.modular.study.analyses.response import History
from arithmoscope.store.labelled import labelled


def analyse(
    model: Network,
    history: History,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
    tracking_settings: TrackingSettings,
) -> xr.Dataset:
    grid = on_grid(model)
    final = layer_summary(grid.pre[0], clusters_settings, homology_settings).assign(
        accuracy=labelled("", 100 * history["test_accuracy"][-1], "test accuracy at the end (%)"),
        capped=labelled("", history["capped"][-1], "training reached its cap with the stopping rule unmet"),
    )
    if "weights" not in history:
        return final
    layers = (on_grid(with_weights(model, weights)).pre[0] for weights in history["weights"])
    coarser = replace(homology_settings, landmarks=tracking_settings.landmarks)
    checks = [layer_summary(layer, clusters_settings, coarser, 1) for layer in layers]
    tracked = xr.concat(checks, "epoch", data_vars="all").assign(
        accuracy=labelled("epoch", 100 * history["test_accuracy"], "test accuracy (%)")
    )
    tracked = tracked.rename({name: f"tracked_{name}" for name in tracked.data_vars})
    merged = xr.merge([final, tracked, older_metrics(model, grid.logits)])
    return merged.assign_coords(epoch=np.asarray(history["epoch"]))
