"""The single numbers and words that an analysis gives, for each cell of a sweep or group of networks."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np
import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.failures import group_of
from arithmoscope.claims.intervals import Range
from arithmoscope.report.tables import Rows
from arithmoscope.studies.grid import varied_settings

TITLE = "$name, by cell"
CAPTION = (
    "Each number is the mean over the networks that have one, with its 95% interval from three up. Words "
    "are counted, and a network that never reached a step is not averaged into it."
)


def tabulate(dataset: xr.Dataset) -> Rows:
    rows = []
    for labels, networks in _groups(dataset):
        single = {
            name: one for name, one in networks.data_vars.items() if one.dims in (("seed",), ("network",))
        }
        cells = {str(name).replace("_", " "): _summary(one) for name, one in single.items()}
        rows.append({**labels, "networks": networks.network.size, **cells})
    return rows


def _groups(dataset: xr.Dataset) -> Iterator[tuple[dict[str, object], xr.Dataset]]:
    if "network" in dataset.dims:
        groups = np.array([group_of(name) for name in dataset.network.values])
        yield from (
            ({"group": name}, dataset.isel(network=groups == name)) for name in dict.fromkeys(groups.tolist())
        )
        return
    names = varied_settings(dataset)
    for values in product(*(dataset[name].values.tolist() for name in names)):
        labels = dict(zip(names, values, strict=True))
        yield labels, dataset.sel(labels)


def _summary(values: xr.DataArray) -> object:
    if values.dtype == bool:
        return int(values.sum())
    if values.dtype.kind in "iuf":
        return over_networks(values, Range(*values.attrs.get("limits", (-np.inf, np.inf))))
    counts = Counter(filter(None, values.values.tolist()))
    return (
        "; ".join(word if count == 1 else f"{word} × {count}" for word, count in counts.most_common()) or None
    )
