"""A painter's parts, which of them each stage of training moved, and its curves. Part of `performance`."""

from itertools import pairwise

import jax
import numpy as np
import xarray as xr

from arithmoscope.painting.models.painter import Painter
from arithmoscope.store.labelled import labelled

STAGES = ("joint", "phase_1", "phase_2", "phase_3")
CURVES = ("step", "accuracy", "loss", "pixel", "slots", "modular", "symbol", "result")


def parts(model: Painter) -> dict[str, list[np.ndarray]]:
    """Every parameter, under the block of Figures 1 and 2 that holds it."""
    heads = model.heads
    blocks = {
        "encoder": (model.encoder, model.operators),
        "symbol_head": heads.symbol,
        "trunk": model.trunk,
        "trunk_heads": (heads.modular, heads.slots, heads.result),
        "decoder": model.decoder,
    }
    return {name: [np.asarray(leaf) for leaf in jax.tree.leaves(block)] for name, block in blocks.items()}


def stage_record(
    untrained: Painter, stages: dict[str, Painter], history: dict[str, dict[str, np.ndarray]]
) -> xr.Dataset:
    """The size of each part, how much of it each stage moved, and each stage's curves.

    Stages that the painter did not go through are NaN.
    """
    start = parts(untrained)
    moved = np.full((len(STAGES), len(start)), np.nan)
    for stage, (before, after) in zip(stages, pairwise([start, *map(parts, stages.values())]), strict=True):
        moved[STAGES.index(stage)] = [sum(map(_changed_bits, before[name], after[name])) for name in start]
    most_checks = max(len(recorded["step"]) for recorded in history.values())
    curves = np.full((len(STAGES), len(CURVES), most_checks), np.nan)
    for stage, recorded in history.items():
        for name in recorded.keys() & CURVES:
            curves[STAGES.index(stage), CURVES.index(name), : len(recorded[name])] = recorded[name]
    sizes = [sum(leaf.size for leaf in leaves) for leaves in start.values()]
    return xr.Dataset(
        {
            "parameters": labelled("part", sizes, "number of parameters"),
            "moved": labelled("stage part", moved, "parameters of which the stage changed any bit"),
            "history": labelled(
                "stage curve check", curves, "step, validation accuracy, loss and its blocks"
            ),
            "embedding": labelled("", untrained.settings.embedding, "width of a symbol's embedding"),
            "units": labelled("", untrained.settings.trunk_width, "units in each Yat layer"),
        },
        {"part": [*start], "stage": [*STAGES], "curve": [*CURVES]},
    )


def _changed_bits(before: np.ndarray, after: np.ndarray) -> int:
    return int(np.sum(before.view(np.uint32) != after.view(np.uint32)))
