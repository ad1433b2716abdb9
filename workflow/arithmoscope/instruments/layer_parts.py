"""What can be said of a layer whatever the task: what it is a function of, and its dimensions."""

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import Stages
from arithmoscope.measures.pca import centre_points
from arithmoscope.recordings.recording import Layer
from arithmoscope.store.labelled import labelled

PARTS = ("a", "b", "answer")


def layer_parts(stages: Stages, pre: tuple[Layer, ...]) -> xr.Dataset:
    """The share of each layer that a, b or the answer explains, and the layer's dimensions."""
    shares = np.full((len(stages.clouds), len(PARTS)), np.nan)
    dimensions = np.full(len(stages.clouds), np.nan)
    table, defined = stages.task.table, stages.task.defined
    for row, layer in enumerate(pre):
        points = centre_points(layer[defined][None])
        total = np.square(points).sum()
        if not total:
            continue
        for column, labels in enumerate((*np.indices(table.shape), table)):
            groups = (points[labels[defined] == label] for label in np.unique(labels[defined]))
            between = sum(len(group) * np.square(group.mean(axis=0)).sum() for group in groups)
            shares[row, column] = between / total
        dimensions[row] = total**2 / np.square(points.T @ points).sum()
    return xr.Dataset(
        {
            "function_of": labelled("stage part", shares, "share of the variance that this alone explains"),
            "dimensions": labelled("stage", dimensions, "participation ratio of the principal components"),
        },
        {"stage": [*stages.clouds], "part": [*PARTS]},
    )
