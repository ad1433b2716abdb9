"""Figure 6 of Manifolds: the shapes of clusters, from the first layer to the logits."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from arithmoscope.instruments.shapes import SHAPES
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import DEEP, architecture_names, select

TITLE = "Figure 6. Betti number distributions"
CAPTION = (
    "Read each row from left to right. The paper expects a disc in the first layer, or a torus in "
    "MLP-Concat, that becomes a circle by the logits. A bar divides an architecture's clusters by their "
    "shape, over networks of every depth, and the number beside it counts them. The key gives each shape's "
    "Betti numbers. The paper's method takes those of the graph of nearest neighbours. Ours takes those of "
    "landmarks, and says “other” where the cluster's waves deny them. Layers are read before their "
    "activation. The table of Betti numbers has each depth and layer apart."
)
METHODS = {"neighbour_manifold": "the paper's method", "manifold": "our method"}
LABELS = ("disc (1, 0, 0)", "circle (1, 1, 0)", "torus (1, 2, 1)", "other")
SHADES = ("#f2d680", "#3f3d7a", "#a8322d", "#d9d9d9")  # none is an architecture's colour
INKS = ("black", "white", "white", "black")
NAMED_FROM = 0.5  # the share of a bar that has room for its shape's name


def draw(topology: xr.Dataset) -> Figure:
    networks = {name: select(topology, name, (1, *DEEP)) for name in architecture_names(topology)}
    columns = _columns(topology)
    size = (2.1 * len(columns) + 1.6, 0.64 * len(networks) + 1.4)
    figure, grid = plt.subplots(len(METHODS), len(columns), figsize=size, sharex=True, sharey=True)
    for row, (method, label) in zip(grid, METHODS.items(), strict=True):
        row[0].set_ylabel(label)
        for axes, stages in zip(row, columns.values(), strict=True):
            _bars(axes, np.array([_count_shapes(group, method, stages) for group in networks.values()]))
    for axes, title in zip(grid[0], columns, strict=True):
        axes.set_title(title)
    grid[-1, len(columns) // 2].set_xlabel("share of clusters")
    grid[0, 0].set_yticks(range(len(networks)), map(panels.display_name, networks))
    grid[0, 0].set_ylim(len(networks) - 0.5, -0.5)
    handles = [Patch(color=shade, label=label) for shade, label in zip(SHADES, LABELS, strict=True)]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    return figure


def _columns(topology: xr.Dataset) -> dict[str, list[str]]:
    """Each column's title, and the stages that it pools."""
    later = [stage for stage in topology.stage.values.tolist() if stage not in ("layer 1", "logits")]
    columns = {"First layer": ["layer 1"], "Later layers": later, "Logits": ["logits"]}
    return {title: stages for title, stages in columns.items() if stages}


def _count_shapes(networks: xr.Dataset, method: str, stages: list[str]) -> list[int]:
    """How many clusters have each shape. A model without weights has no logits by cluster."""
    counted = networks.stage.isin(stages) & ~(networks.recorded & (networks.stage == "logits"))
    return [int(((networks[method] == shape) & counted).sum()) for shape in SHAPES]


def _bars(axes: Axes, counts: np.ndarray) -> None:
    """Draw a stacked bar for each row of counts, with its main shape named and its total beside it."""
    totals = counts.sum(axis=1)
    shares = counts.T / totals.clip(min=1)
    starts = shares.cumsum(axis=0) - shares
    for shape, share, start, shade, ink in zip(SHAPES, shares, starts, SHADES, INKS, strict=True):
        bars = axes.barh(range(len(counts)), share, 0.8, left=start, color=shade, linewidth=0)
        names = np.where(share > NAMED_FROM, shape, "")
        axes.bar_label(bars, names, label_type="center", color=ink, fontsize="small")
    axes.bar_label(bars, totals, padding=3, color="0.35", fontsize="small")
    axes.set(xlim=(0, 1), xticks=[0, 0.5, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
