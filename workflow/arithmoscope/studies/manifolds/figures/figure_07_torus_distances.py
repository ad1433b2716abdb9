"""Figure 7 of Manifolds: how far phases lie from the diagonal."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from arithmoscope.inspection import cluster_panels
from arithmoscope.instruments.alignment import phase_density
from arithmoscope.measures.phases import distance_grid
from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import architecture_names, select

TITLE = "Figure 7. Torus distances"
CAPTION = (
    "One tall bar at 0 means aligned phases; bars that follow the dashed line mean none. The distance from "
    "each neuron's phase to a = b, min(|a − b|, n − |a − b|) in raw inputs, for the PADs of Figure 5. The "
    "vertical scale is logarithmic. The dashed line is what uniform phases would give."
)


def draw(geometry: xr.Dataset, sheet: Sheet) -> None:
    estimators = geometry.estimator.values.tolist()
    architectures = architecture_names(geometry)
    size = (2.15, 2.7 if panels.are_small(sheet, len(architectures)) else 1.9)
    grid = sheet.grid(
        len(estimators),
        len(architectures),
        size,
        narrowest=panels.NARROWEST,
        sharex="col",
        sharey=True,
    )
    grid[0, 0].set(yscale="log", ylim=(1e-4, 1.5))
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(geometry, architecture)
        panels.set_heading(sheet, column[0], architecture, panels.count_caption(networks))
        column[-1].set_xlabel("torus distance")
        for axes, estimator in zip(column, estimators, strict=True):
            pad = phase_density(networks, estimator, "raw_phase")
            if pad is None:
                nothing_to_show(axes, sheet.wrap(cluster_panels.NO_CLUSTER))
            else:
                _histogram(sheet, axes, pad, architecture, estimator)
    for row, estimator in zip(grid, estimators, strict=True):
        for axes in leftmost(row):
            axes.set_ylabel(f"{estimator.replace('_', ' ')}\nshare of neurons")
    sheet.legend([Line2D([], [], color=CONTROL, linestyle="--")], ["uniform phases"])


def _histogram(sheet: Sheet, axes: Axes, pad: np.ndarray, architecture: str, estimator: str) -> None:
    """Draw the share of the neurons at each distance from the diagonal, with that of uniform phases."""
    distance = distance_grid(len(pad)).ravel()
    shares = np.bincount(distance, pad.ravel())
    uniform = np.bincount(distance) / len(distance)
    mean = distance @ pad.ravel()
    distances = np.arange(len(shares))
    axes.bar(distances, shares, width=0.9, color=panels.colour(architecture), linewidth=0)
    axes.plot(distances, uniform, "--", color=CONTROL, drawstyle="steps-mid")
    axes.text(0.97, 0.93, f"mean {mean:.2f}", ha="right", va="top", transform=axes.transAxes)
    sheet.keep(
        architecture=architecture,
        estimator=estimator,
        torus_distance=distances,
        share_of_neurons=shares,
        share_if_uniform=uniform,
        mean_distance=mean,
    )
