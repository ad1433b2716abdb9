"""Table 1 of Manifolds: MMD between phase alignment distributions."""

import xarray as xr

from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.tables.mmd_rows import (
    COORDINATES,
    METHOD,
    PAPERS_TEST,
    mmd_rows,
    phase_parts,
)

TITLE = "Table 1. MMD between phase alignment distributions"
CAPTION = (
    "The PADs of Figure 5. The first test is the paper's. “Wrapped” uses a kernel that knows the grid wraps, "
    "and “network” permutes whole networks, since the neurons of one are not independent. "
    + COORDINATES
    + METHOD
)
PARTS = phase_parts(
    "pad", (0.0968, 0.1239, 0.2889, 0.0338, 0.1987, 0.1723), (0.0583, 0.0689, 0.2614, 0.0210, 0.2126, 0.1947)
)
TESTS = PAPERS_TEST | {
    "wrapped ": ("wrapping", "points"),
    "network ": ("plain", "networks"),
    "wrapped network ": ("wrapping", "networks"),
}


def tabulate(discrepancies: xr.Dataset) -> Rows:
    return mmd_rows(discrepancies, PARTS, TESTS)
