"""The persistence diagrams from which Figure 6's Betti numbers are counted."""

import numpy as np
import xarray as xr

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import architecture_names, largest_cluster, select, stage_names

TITLE = "Persistence diagrams"
CAPTION = (
    "Count the dots well above the diagonal: no loop for a disc, one for a circle, and two with a void for a "
    "torus. The longest bars of each degree for the largest cluster of the first one-layer network, in "
    "root-mean-square radii. A loop (H₁) or a void (H₂) counts if it lies above the grey band. Voids are "
    "followed only until they are long enough to count, so their deaths are lower bounds."
)


def draw(topology: xr.Dataset, sheet: Sheet) -> None:
    stages = stage_names(1)
    architectures = architecture_names(topology)
    grid = sheet.grid(
        len(stages), len(architectures), (2.15, 2.1), narrowest=panels.NARROWEST, sharex=True, sharey=True
    )
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(topology, architecture)
        panels.set_heading(sheet, column[0], architecture)
        for axes, stage in zip(column, stages, strict=True):
            cluster = None
            if networks.sizes["network"]:
                cluster = largest_cluster(networks.isel(network=0).sel(stage=stage))
            if cluster is None:
                weightless = stage == "logits" and networks.recorded.any()
                nothing_to_show(
                    axes, sheet.wrap(panels.NO_WEIGHTS if weightless else cluster_panels.NO_CLUSTER)
                )
            else:
                cluster_panels.persistence_diagram(axes, cluster)
                axes.set_xlabel("birth" if stage == stages[-1] else "")
                axes.set_ylabel(f"{stage}\ndeath" if axes in leftmost(grid) else "")
                _keep_bars(sheet, cluster)
    legends = [axes.get_legend_handles_labels() for axes in grid.flat]
    sheet.legend(*max(legends, key=lambda legend: len(legend[0])))


def _keep_bars(sheet: Sheet, cluster: xr.Dataset) -> None:
    bars = cluster.bars.values
    degrees, ranks = np.nonzero(~np.isnan(bars[..., 0]))
    births, deaths = bars[degrees, ranks].T
    sheet.keep(
        **{name: cluster[name] for name in ("architecture", "seed", "stage", "frequency")},
        shape=cluster.manifold,
        degree=degrees,
        Betti_number=cluster.betti.values[degrees].astype(int),
        birth=births,
        death=deaths,
        width_of_the_band=cluster.long_bar.sel(degree=1),
    )
