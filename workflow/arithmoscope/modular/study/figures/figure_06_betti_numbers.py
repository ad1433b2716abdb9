"""Figure 6 of Manifolds: the shapes of clusters, stage by stage."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from arithmoscope.instruments.shapes import SHAPES
from arithmoscope.modular.study.figures import panels
from arithmoscope.modular.study.selection import DEEP, NAMES, in_pieces, select, stage_names, user_model_names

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
    depths, yours, width = (
        sorted({1, *select(topology, None, DEEP).depth.values.tolist()}),
        user_model_names(topology),
        len(NAMES),
    )
    rows = [(f"depth {depth}", depth, [*NAMES]) for depth in depths]
    rows += [("yours", 1, yours[first : first + width]) for first in range(0, len(yours), width)]
    figure, grid = plt.subplots(
        len(rows), width, figsize=(9, 2 * len(rows) + 0.7), sharey=True, squeeze=False
    )
    for row, (label, depth, architectures) in zip(grid, rows, strict=True):
        row[0].set_ylabel(f"{label}\nshare of clusters")
        for axes in row[len(architectures) :]:
            axes.set_axis_off()
        for axes, architecture in zip(row, architectures, strict=False):
            networks = select(topology, architecture, depth)
            panels.set_heading(axes, architecture, panels.count_caption(networks))
            stages = stage_names(int(networks.hidden_layers.values.max(initial=depth)))
            found = networks.manifold.where(~in_pieces(networks), RING)
            _stacks(
                axes, found.reindex(stage=stages[:-1] if networks.recorded.any() else stages, fill_value="")
            )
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
