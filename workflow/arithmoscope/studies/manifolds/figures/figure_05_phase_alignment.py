"""Figure 5 of Manifolds: the phase alignment distributions."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm

from arithmoscope.inspection import cluster_panels
from arithmoscope.instruments.alignment import phase_density
from arithmoscope.report.sheet import Sheet, leftmost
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


def draw(geometry: xr.Dataset, sheet: Sheet) -> None:
    architectures = architecture_names(geometry)
    grid = sheet.grid(len(ROWS), len(architectures), (1.8, 2.05), narrowest=panels.NARROWEST)
    # A cell's count is in multiples of an even spread's, so a perfect diagonal has the modulus.
    darkest = int(geometry.modulus.max())
    scale = PowerNorm(0.5, 0, darkest)
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(geometry, architecture)
        panels.set_heading(sheet, column[0], architecture, panels.count_caption(networks))
        for axes, (estimator, label) in zip(column, ROWS.items(), strict=True):
            density = phase_density(networks, estimator, "raw_phase")
            if density is None:
                nothing_to_show(axes, sheet.wrap(cluster_panels.NO_CLUSTER))
            else:
                _map(sheet, axes, density, scale, architecture=architecture, estimator=label)
    for row, label in zip(grid, ROWS.values(), strict=True):
        for axes in leftmost(row):
            axes.set_ylabel(label)
    canvas = grid[0, 0].figure
    key = canvas.colorbar(ScalarMappable(scale, SHADES), ax=grid, location="bottom", shrink=0.8, aspect=40)
    key.set_label(sheet.wrap("neurons at an input, with a across and b up", canvas.bbox.width / canvas.dpi))
    key.set_ticks([0, 1, darkest], labels=["none", "even", f"{darkest} × even"])


def _map(sheet: Sheet, axes: Axes, density: np.ndarray, scale: PowerNorm, **about: str) -> None:
    """Draw one distribution, over the share of it that lies on the diagonal."""
    times_even, on_diagonal = density * density.size, np.trace(density)
    axes.imshow(times_even.T, origin="lower", norm=scale, cmap=SHADES)
    axes.set(xticks=[], yticks=[], xlabel=sheet.wrap(f"{on_diagonal:.0%} on a = b"))
    axes.spines[:].set(visible=True, color="0.6")
    a, b = np.indices(density.shape)
    sheet.keep(**about, a=a, b=b, times_an_even_spread=times_even, share_on_the_diagonal=on_diagonal)
