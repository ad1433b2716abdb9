"""From a model to the arrays that the analyses read. Only this step needs the model."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import xarray as xr

from arithmoscope.modular.analyses.clouds import Stages, find_stages
from arithmoscope.modular.network import Grid, Network, on_grid
from arithmoscope.modular.settings.analysis import ClusterSettings
from arithmoscope.store.labelled import labelled

History = Mapping[str, np.ndarray]


class Response(NamedTuple):
    grid: Grid
    stages: Stages


def respond(model: Network, settings: ClusterSettings) -> Response:
    grid = on_grid(model)
    return Response(grid, find_stages(grid.pre, settings, grid.post[-1], np.asarray(model.readout())))


def standing(logits: np.ndarray, history: History | None) -> dict[str, xr.Variable]:
    """What every dataset says of its network, since the geometry of one that fails the task means little."""
    modulus = len(logits)
    answers = np.add.outer(np.arange(modulus), np.arange(modulus)) % modulus
    capped = history is not None and bool(history["capped"][-1])
    return {
        "modulus": labelled("", modulus, "n of (a + b) mod n"),
        "accuracy": labelled(
            "", (logits.argmax(axis=-1) == answers).mean(), "share of all pairs answered right"
        ),
        "capped": labelled("", capped, "training reached its cap with the stopping rule unmet"),
    }
