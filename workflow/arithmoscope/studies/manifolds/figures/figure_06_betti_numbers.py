"""Figure 6 of Manifolds: the shapes of clusters, stage by stage."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from arithmoscope.instruments.shapes import SHAPES
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import DEEP, select, stage_names, user_model_names

TITLE = "Figure 6. Betti number distributions"
CAPTION = (
    "The paper expects discs in layer 1, or tori in MLP-Concat, and circles in the logits. The share of "
    "clusters with each shape, in each layer's pre-activations and in the logits, by depth. Each stage has "
    "two bars. The left is by the paper's method: the Betti numbers of the graph of nearest neighbours. The "
    "right is ours: those of landmarks, and “other” where the cluster's waves deny them. The number of "
    "clusters is above the bars."
)
METHODS = {"neighbour_manifold": -0.2, "manifold": 0.2}
LABELS = ("disc (1, 0, 0)", "circle (1, 1, 0)", "torus (1, 2, 1)", "other")
SHADES = ("#c9d1d9", "#6e7f91", "#1f2a37", "#e8c9a0")  # none is an architecture's colour


def draw(topology: xr.Dataset) -> Figure:
    depths = sorted({1, *select(topology, None, DEEP).depth.values.tolist()})
    user_models = user_model_names(topology)
    width = len(NAMES)
    rows = [(f"depth {depth}", depth, [*NAMES]) for depth in depths]
    rows += [("yours", 1, user_models[first : first + width]) for first in range(0, len(user_models), width)]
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
            shown = stages[:-1] if networks.recorded.any() else stages
            _stacks(axes, networks[[*METHODS]].reindex(stage=shown, fill_value=""))
    handles = [Patch(color=shade, label=label) for shade, label in zip(SHADES, LABELS, strict=True)]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    return figure


def _stacks(axes: Axes, networks: xr.Dataset) -> None:
    """Draw a stacked bar of the shapes' shares, for each stage and method."""
    places = np.arange(networks.sizes["stage"])
    for method, offset in METHODS.items():
        counts = np.array([(networks[method] == shape).sum(["network", "frequency"]) for shape in SHAPES])
        shares = counts / counts.sum(axis=0).clip(min=1)
        for share, bottom, shade in zip(shares, shares.cumsum(axis=0) - shares, SHADES, strict=True):
            axes.bar(places + offset, share, 0.36, bottom=bottom, color=shade, linewidth=0)
    for x, total in enumerate(counts.sum(axis=0)):
        axes.text(x, 1.01, str(total), ha="center", va="bottom", fontsize="small")
    axes.set_xticks(places, networks.stage.values)
    axes.set(ylim=(0, 1.12), yticks=[0, 0.5, 1])
    axes.tick_params(axis="x", labelsize="small")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
