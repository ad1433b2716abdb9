"""Figure 6 of Manifolds: the shapes of clusters, stage by stage."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from arithmoscope.modular.analyses.selection import NAMES, SHAPES, in_pieces, select, stage_names
from arithmoscope.modular.figures import panels

TITLE = "Figure 6. Betti number distributions"
CAPTION = (
    "The share of clusters with each shape, in each layer's pre-activations and in the logits, by depth. The "
    "number of clusters is above each bar. A hole under about 0.15 of the outer radius is not resolved, so "
    "such an annulus counts as a disc. A ring of clumps has one loop, but gaps along it too wide for the "
    "rule to call it a circle."
)
RING = "ring"
LABELS = ("disc (1, 0, 0)", "circle (1, 1, 0)", "torus (1, 2, 1)", "other", "other: ring of clumps (k, 1, 0)")
SHADES = ("#c9d1d9", "#6e7f91", "#1f2a37", "#e8c9a0", "#a9825a")  # none is an architecture's colour


def draw(topology: xr.Dataset) -> Figure:
    depths = sorted({1, *topology.depth.values.tolist()} - {0})  # published checkpoints are labelled 0
    size = (9, 2 * len(depths) + 0.7)
    figure, grid = plt.subplots(len(depths), len(NAMES), figsize=size, sharey=True, squeeze=False)
    for row, depth in zip(grid, depths, strict=True):
        row[0].set_ylabel(f"depth {depth}\nshare of clusters")
        for axes, architecture in zip(row, NAMES, strict=True):
            networks = select(topology, architecture, depth)
            panels.heading(axes, architecture, panels.counted(networks))
            found = networks.manifold.where(~in_pieces(networks), RING)
            _stacks(axes, found.reindex(stage=stage_names(depth), fill_value=""))
    handles = [Patch(color=shade, label=label) for shade, label in zip(SHADES, LABELS, strict=True)]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    return figure


def _stacks(axes: Axes, found: xr.DataArray) -> None:
    counts = np.array([(found == shape).sum(["network", "frequency"]) for shape in (*SHAPES, RING)])
    shares = counts / counts.sum(axis=0).clip(min=1)
    for own, bottom, shade in zip(shares, shares.cumsum(axis=0) - shares, SHADES, strict=True):
        axes.bar(found.stage.values, own, bottom=bottom, color=shade, linewidth=0)
    for x, total in enumerate(counts.sum(axis=0)):
        axes.text(x, 1.01, str(total), ha="center", va="bottom", fontsize="small")
    axes.set(ylim=(0, 1.12), yticks=[0, 0.5, 1])
    axes.tick_params(axis="x", labelsize="small")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
