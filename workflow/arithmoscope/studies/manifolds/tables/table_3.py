"""Table 3 of Manifolds: MMD under the older metrics, by mean and standard deviation."""

import xarray as xr

from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.tables.mmd_rows import METHOD, mmd_rows

TITLE = "Table 3. MMD under the older metrics, by mean and standard deviation"
CAPTION = "The points of Figure 8. Each is a network, so the test permutes whole networks. " + METHOD
PARTS = {
    "gradient_symmetricity": ("gradient symmetricity", (1.2725, 0.9688, 1.3471, 0.7750, 1.3503, 1.2360)),
    "distance_irrelevance": ("distance irrelevance", (0.7534, 0.7079, 1.2488, 0.2078, 1.2255, 1.0990)),
}


def tabulate(discrepancies: xr.Dataset) -> Rows:
    return mmd_rows(discrepancies, PARTS)
