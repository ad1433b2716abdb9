"""CKA between architectures, and between the seeds of one."""

from itertools import combinations_with_replacement

import numpy as np
import xarray as xr

from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.claims.intervals import CORRELATION
from arithmoscope.measures.cka import alignment
from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import select

TITLE = "CKA between architectures and between seeds"
CAPTION = (
    "Linear centred kernel alignment of one-layer networks, on 300 pairs: 1 if two arrange them alike, and "
    "0 if they are unrelated. Networks that learned other frequencies are unrelated, however alike their "
    "shapes. No network is in two comparisons of a row, and two architectures are compared at different "
    "seeds where there are any, since a seed shares its split and some of its starting weights. The control "
    "is the same networks before training."
)


def tabulate(representations: xr.Dataset) -> Rows:
    rows = []
    for first, second in combinations_with_replacement(NAMES, 2):
        left, right = (select(representations, name).gram for name in (first, second))
        if first == second:
            left, right = left[::2], right[1::2]
        else:
            right = right.roll(network=-1)
        count = min(len(left), len(right))
        row: dict[str, object] = {"first": NAMES[first], "second": NAMES[second], "comparisons": count}
        for state, suffix in (("trained", ""), ("untrained", ", untrained")):
            for stage in representations.stage.values:
                where = {"state": state, "stage": stage}
                row[f"{stage}{suffix}"] = _mean_cka(
                    left.sel(where).values[:count], right.sel(where).values[:count]
                )
        rows.append(row)
    return rows


def _mean_cka(left: np.ndarray, right: np.ndarray) -> Estimate:
    return over_networks([float(alignment(x, y)) for x, y in zip(left, right, strict=True)], CORRELATION)
