"""A short way to give a dataset's variable its dimensions and its `long_name`."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike


def labelled(dims: str, values: ArrayLike, long_name: str) -> xr.Variable:
    """`dims` holds the dimensions' names with spaces between them, and is empty for a single number."""
    return xr.Variable(dims.split(), np.asarray(values), {"long_name": long_name})
