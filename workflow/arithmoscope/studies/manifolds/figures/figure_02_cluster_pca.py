"""Figure 2 of Manifolds: the principal components of first-layer clusters."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import select

TITLE = "Figure 2. PCA of a frequency cluster"
CAPTION = (
    "Look at the middle row: it shrinks to a dot for a disc, and stays large for a torus. First-layer "
    "pre-activations of the first seed's largest cluster, in components 1 and 2 (top) and, at the same "
    "scale, 3 and 4 (middle). Each point is a pair (a, b). A disc lies in the first two alone; a torus needs "
    "all four. Bottom: the variance in each component, as a dot for every cluster of every one-layer "
    "network, over a bar at their mean."
)


def draw(examples: xr.Dataset, geometry: xr.Dataset) -> Figure:
    architectures = panels.shown_architectures(examples)
    size = (2.15 * len(architectures) + 0.7, 6)
    figure, grid = plt.subplots(3, len(architectures), figsize=size, height_ratios=(1, 1, 0.8), squeeze=False)
    for column, architecture in zip(grid.T, architectures, strict=True):
        network = panels.example_network(examples, architecture)
        panels.set_heading(
            column[0], architecture, "" if network is None else panels.example_caption(network)
        )
        for axes, components in zip(column, ([1, 2], [3, 4]), strict=False):
            if network is None:
                nothing_to_show(axes, cluster_panels.NO_CLUSTER)
            else:
                cluster_panels.component_plane(
                    axes, network.sel(stage="layer 1"), int(network.key_frequency), components
                )
        _variance(column[2], select(geometry, architecture), panels.colour(architecture))
    grid[2, 0].set_ylabel("share of variance")
    cluster_panels.phase_bar(figure, grid[:2].flat)
    return figure


def _variance(axes: Axes, networks: xr.Dataset, colour: str) -> None:
    """Draw the variance in each component: a dot for every cluster, over a bar at their mean."""
    components = networks.component.values
    ratios = networks.variance_ratio.sel(stage="layer 1").values.reshape(-1, len(components))
    ratios = ratios[np.isfinite(ratios[:, 0])]
    if len(ratios):
        axes.bar(components, ratios.mean(axis=0), color=colour, alpha=0.35, linewidth=0)
        x = components + np.random.default_rng(0).uniform(-0.25, 0.25, ratios.shape)
        axes.scatter(x, ratios, s=4, color=colour, linewidths=0, rasterized=True, clip_on=False)
    axes.set(xticks=components, xlabel="component", ylim=(0, max(0.65, 1.05 * ratios.max(initial=0))))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set_title(panels.count_caption(networks), fontsize="small")
