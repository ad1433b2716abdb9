"""Table 4 of Manifolds: MMD under the older metrics, by mean alone."""

import xarray as xr

from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.tables.mmd_rows import METHOD, mmd_rows

TITLE = "Table 4. MMD under the older metrics, by mean alone"
CAPTION = (
    "The horizontal axes of Figure 8. Each point is a network, so the test permutes whole networks. " + METHOD
)
PARTS = {
    "gradient_symmetricity_avg": ("gradient symmetricity", (1.2755, 0.9842, 1.3833, 0.7726, 1.3802, 1.2559)),
    "distance_irrelevance_avg": ("distance irrelevance", (0.7739, 0.7268, 1.2501, 0.2109, 1.2443, 1.1093)),
}


def tabulate(discrepancies: xr.Dataset) -> Rows:
    return mmd_rows(discrepancies, PARTS)
