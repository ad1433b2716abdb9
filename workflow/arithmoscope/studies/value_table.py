"""The single numbers and words that an analysis gives, for each cell of a sweep or group of networks."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np
import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.failures import group_of
from arithmoscope.claims.intervals import Range
from arithmoscope.report.names import name_in_words
from arithmoscope.report.tables import Rows
from arithmoscope.studies.grid import varied_settings

TITLE = "$name, by cell"
CAPTION = (
    "Each number is the mean over the networks that have one, with its 95% interval from three up. Words "
    "are counted, and a network that never reached a step is not averaged into it."
)


def tabulate(dataset: xr.Dataset) -> Rows:
    """A row for each cell or group, with a column for each variable that has one value a network."""
    rows = []
    for labels, networks in _groups(dataset):
        cells = {
            name_in_words(name): _summary(values)
            for name, values in networks.data_vars.items()
            if values.dims in (("seed",), ("network",))
        }
        rows.append({**labels, "networks": networks.network.size, **cells})
    return rows


def _groups(dataset: xr.Dataset) -> Iterator[tuple[dict[str, object], xr.Dataset]]:
    """The labels and the networks of each group of seeds, or of each cell of a sweep."""
    if "network" in dataset.dims:
        groups = np.array([group_of(name) for name in dataset.network.values])
        for group in dict.fromkeys(groups.tolist()):
            yield {"group": group}, dataset.isel(network=groups == group)
        return
    names = varied_settings(dataset)
    for values in product(*(dataset[name].values.tolist() for name in names)):
        labels = dict(zip(names, values, strict=True))
        yield labels, dataset.sel(labels)


def _summary(values: xr.DataArray) -> object:
    """A count of the truths, the mean of the numbers, or a tally of the words."""
    if values.dtype == bool:
        return int(values.sum())
    if values.dtype.kind in "iuf":
        return over_networks(values, Range(*values.attrs.get("limits", (-np.inf, np.inf))))
    counts = Counter(filter(None, values.values.tolist()))
    tally = [word if count == 1 else f"{word} × {count}" for word, count in counts.most_common()]
    return "; ".join(tally) or None
