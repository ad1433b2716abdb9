"""Whether a network's first layer has Clocks, whether it computes by them, and the strongest's points."""

from dataclasses import replace

import numpy as np
import xarray as xr

from arithmoscope.instruments.performance import History
from arithmoscope.instruments.shapes import layer_forms
from arithmoscope.instruments.stages import Cloud, stages_of
from arithmoscope.interventions.causal import HEADLINE_TESTS
from arithmoscope.interventions.layer_tests import LayerTester
from arithmoscope.measures.pca import principal_components
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.experiments.analyses import form_shares
from arithmoscope.studies.settings.experiments import TrackingSettings

LAYER = "layer 1"


def analyse(
    runnable: Model,
    untrained_recording: Recording,
    history: History,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
    tracking_settings: TrackingSettings,
) -> xr.Dataset:
    """Measure the forms' shares, and test any Clocks by intervention as if they were the whole layer."""
    recording = runnable.run()
    homology = replace(homology_settings, landmarks=tracking_settings.landmarks)
    shares = form_shares.analyse(
        recording, untrained_recording, history, clusters_settings, homology_settings, tracking_settings
    )
    stages = stages_of(recording, clusters_settings)
    _, forms = layer_forms(stages, LAYER, homology)
    clocks = [stages.clouds[LAYER][frequency] for frequency, form in forms.items() if form == "clock"]
    tests = LayerTester(runnable, stages, LAYER).run("clock", forms, each_cluster=False) if clocks else None
    accuracy = [100 * tests.scores[name].accuracy if tests else np.nan for name in HEADLINE_TESTS]
    tested = shares.assign(
        verified=labelled(
            "", float(bool(tests and not tests.failure)), "1 if the layer computes by its Clocks"
        ),
        edited_accuracy=labelled(
            "test", accuracy, "accuracy under an edit of the Clocks (%); NaN without any"
        ),
    )
    return tested.assign(_strongest(clocks, recording.modulus)).assign_coords(test=[*HEADLINE_TESTS])


def _strongest(clocks: list[Cloud], modulus: int) -> dict[str, xr.Variable]:
    frequency, plane = 0, np.full((modulus**2, 2), np.nan)
    if clocks:
        cloud = max(clocks, key=lambda cloud: cloud.points.var(axis=(0, 1)).sum())
        frequency, plane = cloud.frequency, principal_components(cloud.points, 2).scores
    return {
        "clock_frequency": labelled("", frequency, "the strongest Clock's frequency; 0 without any"),
        "clock_plane": labelled("pair component", plane, "its first two principal components"),
    }
