"""The first layer's form and the older metrics, at each checkpoint."""

from dataclasses import replace

import numpy as np
import xarray as xr

from arithmoscope.adapters.live.networks import network_model
from arithmoscope.instruments.performance import History, older_metrics
from arithmoscope.instruments.progress import progress_measures
from arithmoscope.modular.models.network import Network, with_weights
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.experiments.analyses.form_shares import first_layer_forms
from arithmoscope.studies.settings.experiments import TrackingSettings
from arithmoscope.tasks.task import Task


def analyse(
    model: Network,
    task: Task,
    history: History,
    steps: np.ndarray,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
    tracking_settings: TrackingSettings,
) -> xr.Dataset:
    """Measure the first layer's forms, the older metrics and the accuracy at each kept checkpoint."""
    homology = replace(homology_settings, landmarks=tracking_settings.landmarks)

    def measure(weights: np.ndarray) -> xr.Dataset:
        recording = network_model(with_weights(model, weights), task).record()
        metrics = older_metrics(recording).drop_vars("zero_gradients").sel(statistic="avg", drop=True)
        accuracy = labelled("", 100 * progress_measures(recording, []).test_accuracy, "test accuracy (%)")
        forms = first_layer_forms(recording, clusters_settings, homology)
        return forms.assign(metrics).assign(accuracy=accuracy)

    checks = xr.concat(map(measure, history["weights"]), "step", data_vars="all")
    return checks.assign_coords(step=steps[history["kept"]])
