"""Figure 5 of Manifolds: the phase alignment distributions."""

from typing import Literal

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from arithmoscope.inspection import cluster_panels
from arithmoscope.instruments.alignment import phase_density
from arithmoscope.report.style import SEQUENTIAL, nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import architecture_names, select

TITLE = "Figure 5. Phase alignment distributions"
CAPTION = (
    "Look for a sharp diagonal, which the paper expects in every architecture but MLP-Concat. The input (a, "
    "b) at which each clustered neuron of the one-layer networks peaks (top), and the one at its centre of "
    "mass, with Appendix G.1 corrected (bottom). Networks weigh alike. The colour scale is logarithmic, and "
    "a white cell holds no neuron. Aligned phases lie on the diagonal."
)


def draw(geometry: xr.Dataset) -> Figure:
    estimators = list(geometry.estimator.values)
    architectures = architecture_names(geometry)
    # An outside model may have another modulus.
    shared: Literal["all", "col"] = "col" if "outside" in geometry.population else "all"
    size = (2 * len(architectures) + 1, 4.6)
    figure, grid = plt.subplots(
        len(estimators), len(architectures), figsize=size, sharex=shared, sharey=shared
    )
    scale = LogNorm(1e-5, 1e-1)
    colours = mpl.colormaps[SEQUENTIAL].with_extremes(bad="white")
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(geometry, architecture)
        panels.set_heading(column[0], architecture, panels.count_caption(networks))
        column[-1].set_xlabel("a")
        for axes, estimator in zip(column, estimators, strict=True):
            pad = phase_density(networks, estimator, "raw_phase")
            if pad is None:
                nothing_to_show(axes, cluster_panels.NO_CLUSTER)
            else:
                axes.imshow(np.ma.masked_equal(pad.T, 0), origin="lower", norm=scale, cmap=colours)
                axes.spines[:].set_visible(True)
    for axes, estimator in zip(grid[:, 0], estimators, strict=True):
        axes.set_ylabel(f"{estimator.replace('_', ' ')}\nb")
    figure.colorbar(
        ScalarMappable(scale, colours), ax=grid, label="share of neurons", shrink=0.8, extend="both"
    )
    return figure
