"""What became of one modular network of a sweep: its curves, when it learned, and what it learned."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.curves import LEARNED, diverged_events, learning_curves, learning_events
from arithmoscope.instruments.harmonics import logit_harmonics
from arithmoscope.instruments.performance import History, older_metrics
from arithmoscope.instruments.shapes import first_layer_verdict
from arithmoscope.instruments.stages import find_stages
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled


def analyse(
    recording_with_gradients: Recording,
    history: History,
    steps: np.ndarray,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
) -> xr.Dataset:
    """Measure a network's curves, the steps at which it learned, its first layer's form and its harmonics."""
    recording = recording_with_gradients
    curves = learning_curves(history, steps)
    form = "none"
    if recording.pre:
        stages = find_stages(recording.pre[:1], clusters_settings, task=recording.task)
        form = first_layer_verdict(stages, homology_settings).form
    held_out = recording.modulus**2 if recording.split is None else len(recording.split.test)
    metrics = older_metrics(recording).drop_vars("zero_gradients").sel(statistic="avg", drop=True)
    return xr.merge([curves, learning_events(curves, LEARNED), metrics, _harmonics(recording)]).assign(
        held_out=labelled("", held_out, "pairs that the test accuracy is of, or all if there is no split"),
        verdict=labelled("", form, "the first layer's form"),
    )


def _harmonics(recording: Recording) -> xr.Dataset:
    logits = logit_harmonics(recording)
    key_harmonics = []
    explained = np.nan
    if harmonics := recording.task.harmonics:
        ranked = logits.sortby(-logits.logit_similarity)
        key_frequencies = ranked.frequency[ranked.is_key].values
        key_harmonics = [harmonics.names[frequency - 1] for frequency in key_frequencies]
        explained = logits.logits_explained
    return logits.drop_vars("is_key", errors="ignore").assign(
        key_harmonics=labelled(
            "", " ".join(key_harmonics), "the harmonics that explain 1% of the logits, largest first"
        ),
        logits_explained=labelled("", explained, "share of the logits that harmonics explain", (0, 1)),
    )


if_failed = diverged_events
