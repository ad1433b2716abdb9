"""How far apart the architectures' persistence diagrams are."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import POSITIVE
from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.names import NAMES

TITLE = "Bottleneck distances between architectures"
CAPTION = (
    "The distance between the diagrams of two one-layer networks' largest clusters, in root-mean-square "
    "radii: the mean over separate pairs of networks, with a 95% interval from three pairs up. An "
    "architecture against itself compares different seeds, and gives the scale of chance."
)


def tabulate(bottlenecks: xr.Dataset) -> Rows:
    rows: list[dict[str, object]] = []
    for index in range(bottlenecks.sizes["pair"]):
        pair = bottlenecks.distance.isel(pair=index).dropna("comparison", how="all")
        rows.append(
            {
                "comparison": f"{NAMES[pair['first'].item()]} vs {NAMES[pair['second'].item()]}",
                **{
                    f"{stage}, H{degree}": over_networks(pair.sel(stage=stage, degree=degree), POSITIVE)
                    for stage in pair.stage.values
                    for degree in pair.degree.values
                },
                "pairs": pair.sizes["comparison"],
            }
        )
    return rows
