"""Figure 7 of Manifolds: how far phases lie from the diagonal."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from arithmoscope.inspection import cluster_panels
from arithmoscope.instruments.alignment import phase_density
from arithmoscope.measures.phases import distance_grid
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import architecture_names, select

TITLE = "Figure 7. Torus distances"
CAPTION = (
    "One tall bar at 0 means aligned phases; bars that follow the dashed line mean none. The distance from "
    "each neuron's phase to a = b, min(|a − b|, n − |a − b|) in raw inputs, for the PADs of Figure 5. The "
    "vertical scale is logarithmic. The dashed line is what uniform phases would give."
)


def draw(geometry: xr.Dataset) -> Figure:
    estimators = list(geometry.estimator.values)
    architectures = architecture_names(geometry)
    size = (2 * len(architectures) + 1, 4.2)
    figure, grid = plt.subplots(len(estimators), len(architectures), figsize=size, sharex="col", sharey=True)
    grid[0, 0].set(yscale="log", ylim=(1e-4, 1.5))
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(geometry, architecture)
        panels.set_heading(column[0], architecture, panels.count_caption(networks))
        column[-1].set_xlabel("torus distance")
        for axes, estimator in zip(column, estimators, strict=True):
            pad = phase_density(networks, estimator, "raw_phase")
            if pad is None:
                nothing_to_show(axes, cluster_panels.NO_CLUSTER)
                continue
            distance = distance_grid(len(pad)).ravel()
            shares = np.bincount(distance, pad.ravel())
            axes.bar(
                np.arange(len(shares)), shares, width=0.9, color=panels.colour(architecture), linewidth=0
            )
            axes.plot(np.bincount(distance) / len(distance), "--", color=CONTROL, drawstyle="steps-mid")
            axes.text(
                0.97,
                0.93,
                f"mean {distance @ pad.ravel():.2f}",
                ha="right",
                va="top",
                transform=axes.transAxes,
            )
    for axes, estimator in zip(grid[:, 0], estimators, strict=True):
        axes.set_ylabel(f"{estimator.replace('_', ' ')}\nshare of neurons")
    figure.legend(
        [Line2D([], [], color=CONTROL, linestyle="--")], ["uniform phases"], loc="outside lower center"
    )
    return figure
