"""A short way to give a dataset's variable its dimensions and its `long_name`."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike


def labelled(
    dims: str, values: ArrayLike, long_name: str, limits: tuple[float, float] | None = None
) -> xr.Variable:
    """Make a variable with a `long_name`.

    `dims` holds the dimensions' names with spaces between them, and is empty for a single number.
    `limits` are the least and the greatest possible value, which an interval must keep within.
    """
    attrs = {"long_name": long_name, **({"limits": np.array(limits, float)} if limits else {})}
    return xr.Variable(dims.split(), np.asarray(values), attrs)
