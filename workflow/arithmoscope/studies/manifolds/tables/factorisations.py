"""How much of each stage the paper's closed forms explain."""

import xarray as xr

from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.intervals import SHARE
from arithmoscope.report.tables import Rows
from arithmoscope.studies.manifolds.names import PAPERS_BASES
from arithmoscope.studies.manifolds.selection import cluster_mean, seed_groups, stage_names

TITLE = "Simple neurons and Theorem 4.1's factorisations"
CAPTION = (
    "The median R² of Eq. 4 over a layer's neurons, without and with the second-order terms at (f, ±f); then "
    "the share of a cluster's variance that the disc (Eq. 5), the torus (Eq. 6, which contains the disc) and "
    "the Clock (Eq. 2) explain. Means over networks, with 95% intervals from three networks up."
)


def tabulate(geometry: xr.Dataset) -> Rows:
    rows: list[dict[str, object]] = []
    for description, group in seed_groups(geometry):
        for stage in stage_names(int(group.hidden_layers[0])):
            layer = group.sel(stage=stage)
            rows.append(
                {
                    "group": description,
                    "stage": stage,
                    "Eq. 4": over_networks(layer.simple_r2, SHARE),
                    "with second order": over_networks(layer.second_order_r2, SHARE),
                    **{
                        form: over_networks(cluster_mean(layer.explained.sel(basis=basis)), SHARE)
                        for form, basis in PAPERS_BASES.items()
                    },
                    "networks": group.sizes["network"],
                    "capped": int(group.capped.sum()),
                }
            )
    return rows
