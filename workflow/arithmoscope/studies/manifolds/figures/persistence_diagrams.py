"""The persistence diagrams from which Figure 6's Betti numbers are counted."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.inspection import cluster_panels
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


def draw(topology: xr.Dataset) -> Figure:
    stages = stage_names(1)
    architectures = architecture_names(topology)
    size = (2 * len(architectures) + 1, 5.3)
    figure, grid = plt.subplots(len(stages), len(architectures), figsize=size, sharex=True, sharey=True)
    legend = None
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(topology, architecture)
        panels.set_heading(column[0], architecture)
        for axes, stage in zip(column, stages, strict=True):
            cluster = None
            if networks.sizes["network"]:
                cluster = largest_cluster(networks.isel(network=0).sel(stage=stage))
            if cluster is None:
                weightless = stage == "logits" and networks.recorded.any()
                nothing_to_show(axes, panels.NO_WEIGHTS if weightless else cluster_panels.NO_CLUSTER)
            else:
                cluster_panels.persistence_diagram(axes, cluster)
                axes.set(xlabel="birth", ylabel=f"{stage}\ndeath")
                axes.label_outer()
                legend = axes.get_legend_handles_labels()
    if legend:
        figure.legend(*legend, loc="outside lower center", ncols=4)
    return figure
