"""The two accounts of a network that multiplies in a group: its harmonics, and its cosets."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import Stages
from arithmoscope.measures.cosets import best_cosets
from arithmoscope.measures.logit_harmonics import key_harmonics, logit_similarity
from arithmoscope.recordings.recording import Layer, Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.subgroups import proper_subgroups
from arithmoscope.tasks.task import harmonics_of


def logit_harmonics(recording: Recording) -> xr.Dataset:
    """Each harmonic's similarity to the logits, and which harmonics are key.

    It is empty without logits, or for a task without harmonics.
    """
    if recording.logits is None or recording.task.harmonics is None:
        return xr.Dataset()
    harmonics = recording.task.harmonics
    similarity = logit_similarity(recording.logits, harmonics)
    key = key_harmonics(recording.logits, recording.task, similarity)
    return xr.Dataset(
        {
            "logit_similarity": labelled("frequency", similarity, "cosine of the logits and χ(a·b·c⁻¹)"),
            "is_key": labelled("frequency", key, "whether the network answers by it, on unseen pairs too"),
            "logits_explained": labelled(
                "", np.square(similarity).sum(), "share of the logits that harmonics explain"
            ),
        },
        {"frequency": harmonics.numbers},
    )


def cosets(stages: Stages, pre: Layer) -> xr.Dataset:
    """The coset concentration of the first layer's live neurons, as functions of a and of b.

    It is empty for a group without subgroups.
    """
    harmonics = harmonics_of(stages.task)
    subgroups = proper_subgroups(harmonics.product)
    if not subgroups:
        return xr.Dataset()
    layer = harmonics.order_by_position(pre)
    live = stages.layers["layer 1"].spectrum.live
    by_operand = [layer.mean(axis=axis, dtype=float) * live for axis in (1, 0)]
    shuffled = [np.random.default_rng(0).permuted(values, axis=0) for values in by_operand]
    measured = [best_cosets(values, harmonics.product, subgroups) for values in by_operand]
    concentration, order, _ = zip(*measured, strict=True)
    control = [best_cosets(values, harmonics.product, subgroups).concentration for values in shuffled]
    dims = "operand neuron"
    return xr.Dataset(
        {
            "coset_concentration": labelled(
                dims, concentration, "summed variance within cosets, over the variance"
            ),
            "shuffled_concentration": labelled(dims, control, "the same, with the elements shuffled"),
            "subgroup_order": labelled(
                dims, np.where(np.isnan(concentration), np.nan, order), "that subgroup's order"
            ),
        },
        {"operand": ["a", "b"]},
    )
