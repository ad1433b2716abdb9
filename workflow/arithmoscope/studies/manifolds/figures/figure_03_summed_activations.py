"""Figure 3 of Manifolds: where a cluster's neurons fire, together."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import select

TITLE = "Figure 3. Summed activations"
CAPTION = (
    "A bright diagonal band means that the neurons fire together when a is near b; an even square, that they "
    "do not. Top: the post-ReLU activations of the first seed's largest first-layer cluster, summed over its "
    "neurons, remapped to frequency 1 (Eq. 7) and divided by their peak. Bottom: the sum over all clusters "
    "against the distance from a = b, a line for each one-layer network. Even firing would follow the grey "
    "line."
)


def draw(examples: xr.Dataset, geometry: xr.Dataset) -> Figure:
    architectures = panels.shown_architectures(examples)
    size = (2 * len(architectures) + 0.9, 4.1)
    figure, grid = plt.subplots(
        2, len(architectures), figsize=size, height_ratios=(1, 0.7), sharey="row", squeeze=False
    )
    scale = Normalize(0, 1)
    for (top, bottom), architecture in zip(grid.T, architectures, strict=True):
        network = panels.example_network(examples, architecture)
        panels.set_heading(top, architecture, "" if network is None else panels.example_caption(network))
        if network is None:
            nothing_to_show(top, cluster_panels.NO_CLUSTER)
        else:
            top.imshow(network.summed_activation.T, origin="lower", norm=scale, extent=(0, 1, 0, 1))
            top.set_xticks([0, 0.5, 1], ["0", "n/2", "n"])
            top.set_yticks([0, 0.5, 1], ["0", "n/2", "n"])
            top.set_xlabel("a, remapped")
        networks = select(geometry, architecture)
        bottom.axhline(1, color=CONTROL, linestyle="--", linewidth=0.8)
        panels.plot_network_lines(bottom, networks.activation_profile, architecture)
        bottom.set_xlabel("torus distance")
        bottom.set_title(panels.count_caption(networks), fontsize="small")
    grid[0, 0].set_ylabel("b, remapped")
    grid[1, 0].set(ylabel="activation / mean", ylim=(0, None))
    figure.colorbar(ScalarMappable(scale), ax=grid[0], label="activation / peak", shrink=0.85)
    return figure
