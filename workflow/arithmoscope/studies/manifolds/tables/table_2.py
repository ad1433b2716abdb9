"""Table 2 of Manifolds: MMD between distributions of torus distance."""

import xarray as xr

from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.tables.mmd_rows import (
    COORDINATES,
    METHOD,
    PAPERS_TEST,
    mmd_rows,
    phase_parts,
)

TITLE = "Table 2. MMD between distributions of torus distance"
CAPTION = (
    "The histograms of Figure 7. The first test is the paper's; “network” permutes whole networks, since the "
    "neurons of one are not independent. " + COORDINATES + METHOD
)
PARTS = phase_parts(
    "distance",
    (0.3032, 0.3888, 0.9508, 0.0705, 0.6323, 0.5695),
    (0.7727, 0.7517, 0.9148, 0.0520, 0.7022, 0.6391),
)
TESTS = PAPERS_TEST | {"network ": ("plain", "networks")}


def tabulate(discrepancies: xr.Dataset) -> Rows:
    return mmd_rows(discrepancies, PARTS, TESTS)
