"""From a model to the arrays that the analyses read. Only this step needs the model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import xarray as xr

from arithmoscope.instruments.stages import LOGITS, Stages, find_stages
from arithmoscope.modular.models.network import Grid, Network, on_grid
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.recordings.recording import Recording, accuracy
from arithmoscope.store.labelled import labelled

History = Mapping[str, np.ndarray]
Model = Network | Recording


class Response(NamedTuple):
    grid: Grid | Recording
    stages: Stages


def grid_of(model: Model) -> Grid | Recording:
    return on_grid(model) if isinstance(model, Network) else model


def respond(model: Model, settings: ClusterSettings) -> Response:
    """A recording has no readout, so its logits are a stage without clusters."""
    grid = grid_of(model)
    if isinstance(model, Network):
        return Response(grid, find_stages(grid.pre, settings, grid.post[-1], np.asarray(model.readout())))
    stages = find_stages(grid.pre, settings)
    return Response(grid, replace(stages, clouds={**stages.clouds, LOGITS: {}}))


def standing(grid: Grid | Recording, history: History | None) -> dict[str, xr.Variable]:
    """What every dataset says of its network, since the geometry of one that fails the task means little."""
    modulus = grid.modulus if isinstance(grid, Recording) else len(grid.logits)
    right = np.nan if grid.logits is None else accuracy(grid.logits)
    capped = history is not None and bool(history["capped"][-1])
    return {
        "modulus": labelled("", modulus, "n of (a + b) mod n"),
        "hidden_layers": labelled("", len(grid.pre), "hidden layers"),
        "recorded": labelled("", isinstance(grid, Recording), "known by its activations, without weights"),
        "accuracy": labelled("", right, "share of all pairs answered right"),
        "capped": labelled("", capped, "training reached its cap with the stopping rule unmet"),
    }
