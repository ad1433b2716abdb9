"""What the rule from bars to shapes makes of clouds whose shape is known."""

import xarray as xr

from arithmoscope.instruments.shapes import SHAPES
from arithmoscope.report.tables import Rows

TITLE = "Planted shapes"
CAPTION = (
    "The control of Figure 6, at this run's settings: how many noisy clouds of each kind, rotated into 100 "
    "dimensions, were given each shape. The annulus's inner radius is 0.4 of its outer; the blob is "
    "Gaussian."
)


def tabulate(planted: xr.Dataset) -> Rows:
    return [
        {
            "method": method,
            "planted": str(kind),
            "should be": planted.expected.sel(planted=kind).item(),
            **{shape: int((planted[variable].sel(planted=kind) == shape).sum()) for shape in SHAPES},
        }
        for variable, method in {"found": "landmarks", "by_neighbours": "nearest neighbours"}.items()
        for kind in planted.planted.values
    ]
