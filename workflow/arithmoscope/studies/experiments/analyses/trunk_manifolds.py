"""The modular instruments on the trunk of a painter that adds modulo n."""

import numpy as np
import xarray as xr
from jaxtyping import Float

from arithmoscope.instruments.layer_summary import layer_summary
from arithmoscope.instruments.stages import stages_of
from arithmoscope.measures.pca import principal_components
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.painting.data import task
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.problem import Problem
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.interpret.grids import OPERATOR, fused_grids, layer_outputs, with_trunk_of
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.analysis import GridSettings, PerformanceSettings
from arithmoscope.recordings.recording import Layer, Recording
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.task import ADDITION, Task


def analyse(
    model: Painter,
    untrained: Painter,
    data: PaintingData,
    grid_settings: GridSettings,
    performance_settings: PerformanceSettings,
    clusters_settings: ClusterSettings,
    homology_settings: HomologySettings,
) -> xr.Dataset:
    """Summarise the trunk's first layer, trained and untrained, and score the painter on test digits."""
    problem = Problem.of(model.settings)
    n = problem.operands
    sums = fused_grids(model, data, grid_settings.count)[:, OPERATOR == task.PLUS]
    fused = sums.reshape(len(sums), task.DIGITS, task.DIGITS, -1)[:, :n, :n]
    addition = Task.parse(ADDITION, n)
    painters = (model, with_trunk_of(model, untrained))
    trunks = [
        stages_of(Recording(addition, (dot_products(painter, fused),)), clusters_settings)
        for painter in painters
    ]
    summaries = [layer_summary(stages, homology_settings) for stages in trunks]

    sample = held_out_sample(data, performance_settings.samples, problem=problem)
    answers = inference.read(
        model, inference.trunk_vectors(model, inference.fuse(model, sample)), data.targets
    )
    clouds = trunks[0].clouds["layer 1"].values()
    largest = max(clouds, key=lambda cloud: cloud.neurons, default=None)
    plane = principal_components(largest.points, 2).scores if largest else np.full((n * n, 2), np.nan)
    return (
        xr.concat(summaries, "trunk", data_vars="all")
        .assign_coords(trunk=["trained", "untrained"])
        .assign(
            accuracy=labelled(
                "", 100 * (answers == sample.results).mean(), "OCR accuracy on test digits (%)"
            ),
            plane=labelled("pair axis", plane, "the largest cluster's first two principal components"),
            frequency=labelled("", largest.frequency if largest else 0, "that cluster's frequency"),
        )
    )


def dot_products(model: Painter, fused: Float[np.ndarray, "grid a b fused"]) -> Layer:
    """x·W of the first layer, centred and averaged over handwriting: the part that Theorem 4.1 describes.

    A Yat unit answers to negative values too, so it is a unit's output that says whether it is live.
    """
    y = layer_outputs(model, fused)[0].mean(axis=0)
    dots = fused.mean(axis=0) @ np.asarray(model.trunk.layers[0].weight).T
    return (dots - dots.mean(axis=(0, 1))) * (y.std(axis=(0, 1)) > 0)
