"""Definition 1, for each pair of operators."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import PERCENT, SHARE

TITLE = "An operator as a direction (Definition 1)"
CAPTION = (
    "The residual η* after one direction, and the share in three, of the differences between two operators' "
    "trunk vectors. The paper's SVD is uncentred, so a constant offset counts as a direction; it reports η* "
    "of 0.38–0.56 and 55–78% in three. The untrained trunk reads the trained encoder. Brackets hold the 95% "
    "interval over three or more networks."
)


def tabulate(geometry: xr.Dataset) -> list[dict]:
    rows = []
    for pair in geometry["pair"].values:
        for svd in geometry["svd"].values:
            row = {"pair": pair, "SVD": svd}
            for trunk, suffix in (("trained", ""), ("untrained", ", untrained")):
                share = geometry["direction_share"].sel(pair=pair, svd=svd, trunk=trunk)
                row[f"η*{suffix}"] = over_networks(1 - share.sel(direction=1), SHARE)
                row[f"in three{suffix} (%)"] = over_networks(
                    100 * share.sel(direction=[1, 2, 3]).sum("direction"), PERCENT
                )
            rows.append(row)
    return rows
