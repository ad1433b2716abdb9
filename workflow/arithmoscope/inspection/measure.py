"""Every instrument of the modular study on one model, as one dataset."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from arithmoscope.instruments.alignment import phase_alignment
from arithmoscope.instruments.curves import LEARNED, STRUCTURE, structure_of
from arithmoscope.instruments.fits import cluster_fits
from arithmoscope.instruments.harmonics import cosets, logit_harmonics
from arithmoscope.instruments.layer_parts import layer_parts
from arithmoscope.instruments.performance import network_facts, older_metrics
from arithmoscope.instruments.portrait import COMPONENTS
from arithmoscope.instruments.progress import progress_measures
from arithmoscope.instruments.shapes import cluster_shapes
from arithmoscope.instruments.stages import LOGITS, Stages, stages_of
from arithmoscope.interventions.causal import Forms, causal_tests
from arithmoscope.measures.pca import principal_components
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.option_names import option
from arithmoscope.recordings.model import Model
from arithmoscope.recordings.recording import Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.task import Task

DRAWN = 6
POOR_FIT = 0.5


def measure_recording(
    recording: Recording,
    settings: ClusterSettings,
    key: Sequence[int] | None = None,
    brief: bool = False,
    model: Model | None = None,
) -> xr.Dataset:
    """Run every instrument on a recording, and gather the results in one dataset.

    `key` has the indices of the key harmonics, if they are not this recording's own.

    With `brief`, it leaves out what only figures need, the logits' clusters, and the homology of clusters
    without a form. Given the `model` that was recorded, it tests each layer by intervention.
    """
    dataset = older_metrics(recording).assign(network_facts(recording)).drop_vars("capped")
    dataset = dataset.merge(logit_harmonics(recording))
    harmonics = recording.task.harmonics
    if key is None:
        key = np.flatnonzero(dataset.get("is_key", [])).tolist()
    dataset = dataset.merge(progress_measures(recording, key))
    structure = structure_of(recording)
    dataset = dataset.assign({name: labelled("", structure[name], text) for name, text in STRUCTURE.items()})
    if recording.pre:
        if brief:
            recording = replace(recording, readout=None)
        stages = stages_of(recording, settings)
        parts = [
            cluster_shapes(stages, HomologySettings(), brief),
            cluster_fits(stages),
            layer_parts(stages, recording.pre),
        ]
        if not brief:
            parts.append(_points(stages))
        if harmonics and not harmonics.cyclic:
            parts += [cosets(stages, recording.pre[0]), _key_harmonics(stages)]
        elif harmonics and not brief:
            parts += [phase_alignment(stages, recording.post[0]), _key_harmonics(stages)]
        dataset = xr.merge([dataset, *parts], compat="override")
        origins = [*recording.origins, *[""] * len(stages.clouds)][: len(stages.clouds)]
        dataset["origin"] = labelled("stage", origins, "the array that a layer was read from, and how")
        if model:
            tested = causal_tests(model, stages, _forms(dataset, stages))
            dataset = dataset.merge(tested.reindex(stage=dataset.stage, fill_value={"account": ""}))
        if recording.readout is None:
            dataset = dataset.drop_sel(stage=LOGITS)
    if harmonics:
        dataset = dataset.assign_coords(
            frequency=harmonics.numbers,
            harmonic=labelled("frequency", harmonics.names, "the harmonic's name"),
            dimension=labelled("frequency", harmonics.dimensions, "that of its irreducible representation"),
        )
        dataset.attrs["harmonics"] = "frequencies" if harmonics.cyclic else "representations"
    else:
        dataset.attrs["harmonics"] = "none"
    dataset.attrs["group_order"] = harmonics.order if harmonics else 0
    task = recording.task.name
    warnings = [
        *_accuracy_warning(dataset, recording.task),
        *recording.warnings,
        *_unclear(dataset, settings),
    ]
    dataset.attrs["no_gradients"] = recording.no_gradients
    dataset.attrs["task_source"] = recording.task_source
    dataset.attrs["notes"] = "\n".join(recording.notes)
    return dataset.assign_attrs(
        source=recording.name, task=task, warnings="\n".join(warnings), **vars(settings)
    )


def _forms(dataset: xr.Dataset, stages: Stages) -> Forms:
    layers = {stage: dataset.sel(stage=stage) for stage in stages.layers}
    return {
        stage: (layer.layer_form.item(), layer.form.to_series().to_dict()) for stage, layer in layers.items()
    }


def _key_harmonics(stages: Stages) -> xr.Dataset:
    spectrum = stages.layers["layer 1"].spectrum
    key = np.where(spectrum.live, spectrum.key_frequency, np.nan)
    purity = np.where(spectrum.live, spectrum.purity, np.nan)
    return xr.Dataset(
        {
            "key_harmonic": labelled("neuron", key, "the number of a live first-layer neuron's key harmonic"),
            "neuron_purity": labelled("neuron", purity, "the share of its power there"),
        }
    )


def _points(stages: Stages) -> xr.Dataset:
    """The largest clusters of each stage, as points to draw."""
    by_position = stages.task.harmonics.order_by_position if stages.task.harmonics else np.asarray
    frequencies = np.zeros((len(stages.clouds), DRAWN), int)
    scores = np.full((*frequencies.shape, stages.modulus**2, COMPONENTS), np.nan, np.float32)
    for row, clouds in enumerate(stages.clouds.values()):
        largest = sorted(clouds, key=lambda f: -clouds[f].neurons)[:DRAWN]
        for column, f in enumerate(sorted(largest)):
            frequencies[row, column] = f
            scores[row, column] = principal_components(clouds[f].points, COMPONENTS).scores
    return xr.Dataset(
        {
            "drawn_frequency": labelled(
                "stage drawn", frequencies, "frequency of a drawn cluster; 0 for none"
            ),
            "answer": labelled("pair", by_position(stages.task.table).ravel(), "the answer for a pair"),
            "scores": labelled(
                "stage drawn pair axis", scores, "principal component of a pair, by its positions"
            ),
        },
        coords={"stage": list(stages.clouds), "axis": np.arange(1, COMPONENTS + 1)},
    )


def _accuracy_warning(dataset: xr.Dataset, task: Task) -> list[str]:
    share, pairs = float(dataset.accuracy), task.pairs
    if not share < LEARNED:
        return []
    return [
        f"This model does not solve the task: its accuracy is {math.floor(1000 * share) / 10}%, with "
        f"{round((1 - share) * pairs):,} of {pairs:,} pairs wrong. Its geometry may say little about how "
        f"{task.name} is computed."
    ]


def _unclear(dataset: xr.Dataset, settings: ClusterSettings) -> list[str]:
    """Warnings that the task has no harmonics, or that a layer has no clusters or only impure ones."""
    if dataset.attrs["harmonics"] == "none":
        return [
            "The task has no harmonics: its table is not a group's, however it is relabelled. So there are "
            "no clusters, forms or logit similarities, and only the measures that need none are given."
        ]
    warnings = []
    for stage in dataset.get("stage", xr.DataArray([])).values:
        layer = dataset.sel(stage=stage)
        if layer.live_neurons.notnull() and not layer.neurons.count():
            warnings.append(
                f"In {stage}, no harmonic has {settings.smallest} of the {int(layer.live_neurons)} live "
                f"neurons, so there is no cluster. {option('smallest')} sets that number."
            )
        elif layer.purity < POOR_FIT:
            warnings.append(
                f"In {stage}, only {float(layer.purity):.0%} of the neurons' variance is at their key "
                "harmonics, so the clusters and their shapes mean little."
            )
    return warnings
