"""Figure 3 of Manifolds: where a cluster's neurons fire, together."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.sheet import Sheet, leftmost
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


def draw(examples: xr.Dataset, geometry: xr.Dataset, sheet: Sheet) -> None:
    architectures = panels.shown_architectures(examples)
    size = (2.1, 2.7 if panels.are_small(sheet, len(architectures)) else 1.9)
    grid = sheet.grid(
        2, len(architectures), size, narrowest=panels.NARROWEST, sharey="row", height_ratios=(1, 0.7)
    )
    scale = Normalize(0, 1)
    for (top, bottom), architecture in zip(grid.T, architectures, strict=True):
        network = panels.example_network(examples, architecture)
        if network is None:
            panels.set_heading(sheet, top, architecture)
            nothing_to_show(top, sheet.wrap(cluster_panels.NO_CLUSTER))
        else:
            panels.set_heading(sheet, top, architecture, panels.example_caption(network))
            _square(sheet, top, network, scale)
        networks = select(geometry, architecture)
        bottom.axhline(1, color=CONTROL, linestyle="--", linewidth=0.8)
        panels.plot_network_lines(sheet, bottom, networks.activation_profile, architecture)
        bottom.set_xlabel("torus distance")
        panels.set_count(sheet, bottom, networks)
    for top, bottom in zip(leftmost(grid[0]), leftmost(grid[1]), strict=True):
        top.set_ylabel("b, remapped")
        panels.set_ylabel(sheet, bottom, "activation / mean")
    grid[1, 0].set_ylim(0, None)
    location, beside = ("bottom", grid) if panels.is_narrowed(sheet) else ("right", grid[0])
    grid[0, 0].figure.colorbar(
        ScalarMappable(scale), ax=beside, location=location, label="activation / peak", shrink=0.85, aspect=40
    )


def _square(sheet: Sheet, axes: Axes, network: xr.Dataset, scale: Normalize) -> None:
    """Draw an example's summed activation on every pair."""
    summed = network.summed_activation.values
    axes.imshow(summed.T, origin="lower", norm=scale, extent=(0, 1, 0, 1))
    axes.set_xticks([0, 0.5, 1], ["0", "n/2", "n"])
    axes.set_yticks([0, 0.5, 1], ["0", "n/2", "n"])
    axes.set_xlabel("a, remapped")
    a, b = np.indices(summed.shape)
    sheet.keep(**panels.describe_example(network), a_remapped=a, b_remapped=b, activation_over_peak=summed)
