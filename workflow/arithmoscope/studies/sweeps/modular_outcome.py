"""What became of one modular network of a sweep: its curves, when it learned, and what it learned."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.curves import LEARNED, diverged_events, learning_curves, learning_events
from arithmoscope.instruments.harmonics import logit_harmonics
from arithmoscope.instruments.performance import History, older_metrics
from arithmoscope.instruments.shapes import layer_forms
from arithmoscope.instruments.stages import find_stages
from arithmoscope.interventions.causal import HEADLINE_TESTS, causal_tests
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled


def analyse(
    recording_with_gradients: Recording,
    runnable: Model | None,
    history: History,
    steps: np.ndarray,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
) -> xr.Dataset:
    """Measure a network's curves, when it learned, its harmonics, and its first layer's form and tests."""
    recording = recording_with_gradients
    curves = learning_curves(history, steps)
    form = "none"
    tested = xr.Dataset()
    if recording.pre:
        stages = find_stages(recording.pre, clusters_settings, recording.post, task=recording.task)
        forms = {stage: layer_forms(stages, stage, homology_settings) for stage in stages.layers}
        form = forms["layer 1"][0]
        if runnable:
            tested = _first_layers_tests(causal_tests(runnable, stages, forms, each_cluster=False))
    held_out = recording.modulus**2 if recording.split is None else len(recording.split.test)
    metrics = older_metrics(recording).drop_vars("zero_gradients").sel(statistic="avg", drop=True)
    return xr.merge(
        [curves, learning_events(curves, LEARNED), metrics, _harmonics(recording), tested]
    ).assign(
        held_out=labelled("", held_out, "pairs that the test accuracy is of, or all if there is no split"),
        verdict=labelled("", form, "the first layer's form"),
    )


def _first_layers_tests(tested: xr.Dataset) -> xr.Dataset:
    accuracy = tested.edited_accuracy.isel(stage=0, drop=True)
    needed = " ".join(map(str, np.flatnonzero(tested.needed) + 1))
    return xr.Dataset(
        {
            "verified": labelled(
                "", float(tested.verified), "1 if the first layer computes by its form", (0, 1)
            ),
            "needed_layers": labelled("", needed, "the layers without which the accuracy falls"),
            **{
                test: labelled("", float(accuracy.sel(test=test)), f"accuracy {meaning}", (0, 1))
                for test, meaning in HEADLINE_TESTS.items()
            },
        }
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
