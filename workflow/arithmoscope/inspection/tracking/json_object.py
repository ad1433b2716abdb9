"""A tracked run as the JSON object that scripts read."""

import json
import math
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.inspection.parts import warnings
from arithmoscope.inspection.tracking.events import EVENTS
from arithmoscope.instruments.curves import STRUCTURE


def as_json(run: xr.Dataset) -> dict[str, Any]:
    """The object that `arithmoscope track --json` prints."""
    return {
        "steps": run.step.values.tolist(),
        "checkpoints": [json.loads(text) for text in run.inspection.values],
        "measures": {name: _with_nulls(run[name]) for name in STRUCTURE if name in run},
        "events": {name: None if np.isnan(run[name]) else int(run[name]) for name in EVENTS},
        "warnings": warnings(run),
    }


def _with_nulls(values: xr.DataArray) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.values.tolist()]
