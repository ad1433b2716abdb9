"""Figure 5 of Manifolds: the phase alignment distributions."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from arithmoscope.inspection import cluster_panels
from arithmoscope.instruments.alignment import phase_density
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import architecture_names, select

TITLE = "Figure 5. Phase alignment distributions"
CAPTION = (
    "A dark diagonal means that neurons fire most when a = b, which the paper expects in every architecture "
    "but MLP-Concat. Each map counts the clustered neurons of the one-layer networks by their favourite "
    "input (a, b): where a neuron peaks (top), or its centre of mass, with Appendix G.1 corrected (bottom). "
    "Under each map is the share of neurons exactly on the diagonal; an even spread would put one in n "
    "there, for the modulus n. Networks weigh alike, and the shade follows a square-root scale."
)
ROWS = {"maximum": "peak", "centre_of_mass": "centre of mass"}
SHADES = "Greys"


def draw(geometry: xr.Dataset) -> Figure:
    architectures = architecture_names(geometry)
    size = (1.8 * len(architectures) + 0.4, 4.9)
    figure, grid = plt.subplots(len(ROWS), len(architectures), figsize=size)
    # A cell's count is in multiples of an even spread's, so a perfect diagonal has the modulus.
    darkest = int(geometry.modulus.max())
    scale = PowerNorm(0.5, 0, darkest)
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(geometry, architecture)
        panels.set_heading(column[0], architecture, panels.count_caption(networks))
        for axes, estimator in zip(column, ROWS, strict=True):
            _map(axes, phase_density(networks, estimator, "raw_phase"), scale)
    for axes, label in zip(grid[:, 0], ROWS.values(), strict=True):
        axes.set_ylabel(label)
    key = figure.colorbar(ScalarMappable(scale, SHADES), ax=grid, location="bottom", shrink=0.8, aspect=40)
    key.set_label("neurons at an input, with a across and b up")
    key.set_ticks([0, 1, darkest], labels=["none", "even", f"{darkest} × even"])
    return figure


def _map(axes: Axes, density: np.ndarray | None, scale: PowerNorm) -> None:
    """Draw one distribution, over the share of it that lies on the diagonal."""
    if density is None:
        nothing_to_show(axes, cluster_panels.NO_CLUSTER)
        return
    axes.imshow(density.T * density.size, origin="lower", norm=scale, cmap=SHADES)
    axes.set(xticks=[], yticks=[], xlabel=f"{np.trace(density):.0%} on a = b")
    axes.spines[:].set(visible=True, color="0.6")
