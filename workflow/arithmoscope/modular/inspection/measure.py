"""Every instrument of the modular study on one model, as one dataset."""

import math
import os
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.measures.irrelevance import distance_irrelevance
from arithmoscope.measures.pca import principal_components
from arithmoscope.modular.analyses.alignment import phase_alignment
from arithmoscope.modular.analyses.betti import cluster_shapes
from arithmoscope.modular.analyses.clouds import Stages, find_stages
from arithmoscope.modular.analyses.fits import cluster_fits
from arithmoscope.modular.analyses.portrait import COMPONENTS
from arithmoscope.modular.gradients import gradient_symmetricity
from arithmoscope.modular.inspection.arrays import check_values
from arithmoscope.modular.inspection.sources import Opened, opened
from arithmoscope.modular.network import Network, on_grid
from arithmoscope.modular.recording import accuracy
from arithmoscope.modular.settings.analysis import ClusterSettings, HomologySettings
from arithmoscope.modular.settings.guests import Reading
from arithmoscope.store.labelled import labelled

DRAWN = 6
POOR_FIT = 0.5


def inspect(
    source: Any,
    *,
    logits: Any = None,
    modulus: int | None = None,
    layout: str | None = None,
    position: int = Reading.position,
    layers: str | list[str] | tuple[str, ...] = (),
    smallest: int = ClusterSettings.smallest,
    live_threshold: float = ClusterSettings.live_threshold,
) -> xr.Dataset:
    """Measure a network for (a + b) mod n. docs/python.md lists what the dataset holds.

    `source` is a file, an array of pre-activations over the grid or a dict or list of them, a `Network`, or a
    JAX function of (a, b) that returns such arrays for one pair. The other arguments are the options of
    `arithmoscope inspect`; `logits` may also be an array.
    """
    if smallest < 1 or not 0 <= live_threshold < 1 or (modulus is not None and modulus < 2):
        raise UserError(
            "smallest must be at least 1, modulus at least 2, and live_threshold from 0 to under 1."
        )
    named = isinstance(logits, str | os.PathLike)
    chosen = (layers,) if isinstance(layers, str) else tuple(layers)
    reading = Reading(modulus, layout, position, chosen, str(logits) if named else None)
    found = opened(source, reading, None if named else logits)
    return _measured(found, ClusterSettings(live_threshold, smallest))


def _measured(found: Opened, settings: ClusterSettings) -> xr.Dataset:
    model = found.model
    network = model if isinstance(model, Network) else None
    grid = on_grid(model) if isinstance(model, Network) else model
    for values in (*grid.pre, grid.logits) if network else ():
        check_values(f"The response of {found.name}", np.asarray(values))
    unknown, logits = (math.nan, math.nan), grid.logits
    dataset = xr.Dataset(
        {
            "modulus": labelled("", model.modulus, "n of (a + b) mod n"),
            "accuracy": labelled(
                "", math.nan if logits is None else accuracy(logits), "share of all pairs answered right"
            ),
            "distance_irrelevance": labelled(
                "statistic",
                unknown if logits is None else distance_irrelevance(logits),
                "distance irrelevance, over the n distances",
            ),
            "gradient_symmetricity": labelled(
                "statistic",
                gradient_symmetricity(network)[:2] if network else unknown,
                "gradient symmetricity, over the n³ triples",
            ),
        },
        coords={"statistic": ["avg", "std"]},
    )
    if grid.pre:
        readout = np.asarray(network.readout()) if network else None
        stages = find_stages(grid.pre, settings, grid.post[-1], readout)
        parts = cluster_fits(stages), phase_alignment(stages, grid.post[0]), _points(stages)
        dataset = xr.merge([dataset, cluster_shapes(stages, HomologySettings()), *parts], compat="override")
        origins = [*found.origins, *[""] * len(stages.clouds)][: len(stages.clouds)]
        dataset["origin"] = labelled("stage", origins, "the array that a layer was read from, and how")
    warnings = [*_failing(dataset), *found.warnings, *_unclear(dataset, settings)]
    return dataset.assign_attrs(source=found.name, warnings="\n".join(warnings), **vars(settings))


def _points(stages: Stages) -> xr.Dataset:
    """The largest clusters of each stage, as points to draw."""
    frequencies = np.zeros((len(stages.clouds), DRAWN), int)
    scores = np.full((*frequencies.shape, stages.modulus**2, COMPONENTS), np.nan, np.float32)
    for row, clouds in enumerate(stages.clouds.values()):
        for column, f in enumerate(sorted(sorted(clouds, key=lambda f: -clouds[f].neurons)[:DRAWN])):
            frequencies[row, column] = f
            scores[row, column] = principal_components(clouds[f].points, COMPONENTS).scores
    return xr.Dataset(
        {
            "drawn_frequency": labelled(
                "stage drawn", frequencies, "frequency of a drawn cluster; 0 for none"
            ),
            "scores": labelled("stage drawn pair axis", scores, "principal component of the pair n·a + b"),
        },
        coords={"stage": list(stages.clouds), "axis": np.arange(1, COMPONENTS + 1)},
    )


def _failing(dataset: xr.Dataset) -> list[str]:
    share, pairs = float(dataset.accuracy), int(dataset.modulus) ** 2
    if not share < 1:
        return []
    return [
        f"This model does not solve the task: its accuracy is {math.floor(1000 * share) / 10}%, with "
        f"{round((1 - share) * pairs):,} of {pairs:,} pairs wrong. Its geometry may say little about how "
        "(a + b) mod n is computed."
    ]


def _unclear(dataset: xr.Dataset, settings: ClusterSettings) -> list[str]:
    warnings = []
    for stage in dataset.get("stage", xr.DataArray([])).values:
        layer = dataset.sel(stage=stage)
        if layer.live_neurons.notnull() and not layer.neurons.count():
            warnings.append(
                f"In {stage}, no frequency has {settings.smallest} of the {int(layer.live_neurons)} live "
                "neurons, so there is no cluster. --smallest sets that number."
            )
        elif layer.second_order_r2 < POOR_FIT:
            warnings.append(
                f"In {stage}, the median neuron has only {float(layer.second_order_r2):.0%} of its variance "
                "explained at its key frequency, so the clusters and their shapes mean little."
            )
    return warnings
