"""The persistence diagrams from which Figure 6's Betti numbers are counted."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from persim import plot_diagrams

from arithmoscope.modular.study.figures import panels
from arithmoscope.modular.study.selection import architecture_names, largest_cluster, select, stage_names
from arithmoscope.report.style import CONTROL, nothing_to_show

TITLE = "Persistence diagrams"
CAPTION = (
    "The longest bars of each degree for the largest cluster of the first one-layer network, in "
    "root-mean-square radii. A loop (H₁) or a void (H₂) counts if it lies above the grey band. Voids are "
    "followed only until they are long enough to count, so their deaths are lower bounds."
)
REACH = 2.0


def draw(topology: xr.Dataset) -> Figure:
    stages, architectures = stage_names(1), architecture_names(topology)
    size = (2 * len(architectures) + 1, 5.3)
    figure, grid = plt.subplots(len(stages), len(architectures), figsize=size, sharex=True, sharey=True)
    legend = None
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(topology, architecture)
        panels.set_heading(column[0], architecture)
        for axes, stage in zip(column, stages, strict=True):
            cluster = (
                largest_cluster(networks.isel(network=0).sel(stage=stage))
                if networks.sizes["network"]
                else None
            )
            if cluster is None:
                weightless = stage == "logits" and networks.recorded.any()
                nothing_to_show(axes, panels.NO_WEIGHTS if weightless else panels.NO_CLUSTER)
            else:
                diagram(axes, cluster)
                axes.set(xlabel="birth", ylabel=f"{stage}\ndeath")
                axes.label_outer()
                legend = axes.get_legend_handles_labels()
    if legend:
        figure.legend(*legend, loc="outside lower center", ncols=4)
    return figure


def diagram(axes: Axes, cluster: xr.Dataset) -> None:
    edge = np.array([0, REACH])
    axes.fill_between(
        edge, edge, edge + float(cluster.long_bar.sel(degree=1)), color=CONTROL, alpha=0.25, linewidth=0
    )
    axes.set_prop_cycle(color=["0.55", "#1f2a37", "#c0392b"])
    diagrams = [bars[~np.isnan(bars[:, 0])] for bars in cluster.bars.values]
    # An empty style keeps persim from resetting the figure's own.
    plot_diagrams(diagrams, xy_range=[-0.08, REACH, -0.08, REACH], colormap={}, legend=False, ax=axes)
    betti = tuple(cluster.betti.values.astype(int).tolist())
    axes.text(0.97, 0.04, f"{cluster.manifold.item()}\n{betti}", ha="right", transform=axes.transAxes)
