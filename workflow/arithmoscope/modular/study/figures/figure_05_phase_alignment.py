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
from arithmoscope.modular.study.figures import panels
from arithmoscope.modular.study.selection import architecture_names, select
from arithmoscope.report.style import SEQUENTIAL, nothing_to_show

TITLE = "Figure 5. Phase alignment distributions"
CAPTION = (
    "Where the clustered neurons of one-layer networks peak (top) and have their centre of mass (bottom), in "
    "remapped coordinates, with networks weighing alike. The colour scale is logarithmic, and a white cell "
    "holds no neuron. Aligned phases lie on the diagonal."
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
    scale, colours = LogNorm(1e-5, 1e-1), mpl.colormaps[SEQUENTIAL].with_extremes(bad="white")
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(geometry, architecture)
        panels.set_heading(column[0], architecture, panels.count_caption(networks))
        column[-1].set_xlabel("phase in a")
        for axes, estimator in zip(column, estimators, strict=True):
            pad = phase_density(networks, estimator)
            if pad is None:
                nothing_to_show(axes, cluster_panels.NO_CLUSTER)
            else:
                axes.imshow(np.ma.masked_equal(pad.T, 0), origin="lower", norm=scale, cmap=colours)
                axes.spines[:].set_visible(True)
    for axes, estimator in zip(grid[:, 0], estimators, strict=True):
        axes.set_ylabel(f"{estimator.replace('_', ' ')}\nphase in b")
    figure.colorbar(
        ScalarMappable(scale, colours), ax=grid, label="share of neurons", shrink=0.8, extend="both"
    )
    return figure
