"""A sweep's networks laid out with each varied setting, and the seed, as a dimension."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.store.labelled import labelled


def to_grid(
    gathered: xr.Dataset, networks: Sequence[Mapping[str, Any]], dimensions: Sequence[str]
) -> xr.Dataset:
    """Lay a gathered dataset out along some of its networks' labels.

    `networks` has the labels of all. One that diverged is NaN or "" wherever it has no value.
    """
    if taken := [name for name in dimensions if name in gathered.data_vars or name in gathered.dims]:
        raise UserError(
            f"An analysis has a variable named {taken[0]}, which is a dimension of the sweep. Rename it."
        )
    coords = {name: _axis([labels[name] for labels in networks]) for name in dimensions}
    names = np.empty([*map(len, coords.values())], object)
    for labels in networks:
        place = tuple(_position(labels[name], axis) for name, axis in coords.items())
        names[place] = labels["network"]
    places = xr.DataArray(names.astype(str), coords, dimensions)
    words = {name: "" for name, variable in gathered.data_vars.items() if variable.dtype.kind in "UO"}
    by_name = gathered.reset_coords(
        [name for name, label in gathered.coords.items() if label.dims == ("network",) and name != "network"],
        drop=True,
    )
    by_name = by_name.map(_truths_as_numbers, keep_attrs=True)
    grid = (
        by_name.drop_duplicates("network")
        .reindex(network=np.unique(places), fill_value=words)
        .sel(network=places)
    )
    failed = places.isin([*json.loads(gathered.attrs["failures"])])
    grid = grid.assign(
        diverged=labelled(" ".join(dimensions), failed, "whether the loss stopped being a number")
    )
    return grid.assign_attrs(varied=" ".join(name for name in dimensions if name != "seed"))


def varied_settings(grid: xr.Dataset) -> list[str]:
    """The names of the settings that a sweep varies."""
    return grid.attrs["varied"].split()


def _truths_as_numbers(values: xr.DataArray) -> xr.DataArray:
    """Make booleans numbers, since NetCDF has no missing boolean."""
    return values.astype(np.float32) if values.dtype == bool else values


def _position(value: Any, axis: list[Any]) -> int:
    """Where a value lies on its axis, which has numbers as text if any of its values is text."""
    return axis.index(str(value) if isinstance(axis[0], str) else value)


def _axis(values: Sequence[Any]) -> list[Any]:
    """A setting's distinct values: numbers in order of size, and text or a mixture in the config's order."""
    if any(isinstance(value, str) for value in values):
        return [*dict.fromkeys(map(str, values))]
    return sorted({*values})
