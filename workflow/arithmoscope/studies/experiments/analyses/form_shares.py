"""How much of a network's first layer each form carries, after training and before it."""

from dataclasses import replace

import numpy as np
import xarray as xr

from arithmoscope.instruments.performance import History
from arithmoscope.instruments.shapes import geometry_of
from arithmoscope.instruments.stages import find_stages
from arithmoscope.measures.forms import FORMS
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.studies.settings.experiments import TrackingSettings


def analyse(
    recording: Recording,
    untrained_recording: Recording,
    history: History,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
    tracking_settings: TrackingSettings,
) -> xr.Dataset:
    """Measure the forms' shares after training and before it, and the final test accuracy."""
    homology = replace(homology_settings, landmarks=tracking_settings.landmarks)
    return first_layer_forms(recording, clusters_settings, homology).assign(
        untrained_form_share=first_layer_forms(untrained_recording, clusters_settings, homology).form_share,
        accuracy=labelled("", 100 * history["test_accuracy"][-1], "test accuracy at the end (%)"),
    )


def first_layer_forms(
    recording: Recording, clusters: ClusterSettings, homology: HomologySettings
) -> xr.Dataset:
    """The share of the first layer's power in clusters of each form, and in waves of the answer.

    Shares are of all the live neurons' power, including any that is in no cluster or has no form.
    """
    stages = find_stages(recording.pre[:1], clusters, recording.post[:1], task=recording.task)
    spectrum = stages.layers["layer 1"].spectrum
    members = stages.layers["layer 1"].members
    total = float(spectrum.variance[spectrum.live].sum()) or np.nan
    power = dict.fromkeys(FORMS, 0.0)
    for frequency, cloud in stages.clouds["layer 1"].items():
        if waves := stages.as_waves(cloud):
            power[geometry_of(waves, homology).form] += float(spectrum.variance[members[frequency]].sum())
    named = [*FORMS[:-1]]
    return xr.Dataset(
        {
            "form_share": labelled(
                "form",
                np.clip([power[form] / total for form in named], 0, 1),
                "share of the first layer's power in clusters of this form",
            ),
            "answer_share": labelled(
                "",
                spectrum.power[2][:, spectrum.live].sum() / total,
                "share of the first layer's power in waves of the answer",
            ),
        },
        {"form": named},
    )
