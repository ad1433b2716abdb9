"""Figure 6 of Manifolds: the shapes of clusters, from the first layer to the logits."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from arithmoscope.instruments.shapes import SHAPES
from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import DEEP, architecture_names, select, stage_names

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


def draw(topology: xr.Dataset, sheet: Sheet) -> None:
    networks = {name: select(topology, name, (1, *DEEP)) for name in architecture_names(topology)}
    columns = _columns(panels.greatest_depth(networks.values()))
    size = (2.1 + 1.2 / len(columns), 0.32 * len(networks) + 0.55)
    grid = sheet.grid(len(METHODS), len(columns), size, narrowest=panels.NARROWEST, sharex=True, sharey=True)
    for row, (method, label) in zip(grid, METHODS.items(), strict=True):
        for axes in leftmost(row):
            panels.set_ylabel(sheet, axes, label)
        for axes, (title, stages) in zip(row, columns.items(), strict=True):
            counts = {name: _count_shapes(group, method, stages) for name, group in networks.items()}
            _bars(sheet, axes, counts, method=label, stages=title.lower())
    for axes, title in zip(grid[0], columns, strict=True):
        axes.set_title(title)
    for axes in grid[-1, 1:2] if len(columns) == 3 else grid[-1]:
        axes.set_xlabel(sheet.wrap("share of clusters", 1))
    grid[0, 0].set_xticks([0, 0.5, 1] if sheet.fits(1.6 * len(columns)) else [0, 1])
    grid[0, 0].set_yticks(range(len(networks)), map(panels.display_name, networks))
    grid[0, 0].set_ylim(len(networks) - 0.5, -0.5)
    sheet.legend([Patch(color=shade) for shade in SHADES], LABELS)


def _columns(depth: int) -> dict[str, list[str]]:
    """Each column's title, and the stages that it pools, where the deepest network has so many layers."""
    first, *later, logits = stage_names(depth)
    columns = {"First layer": [first], "Later layers": later, "Logits": [logits]}
    return {title: stages for title, stages in columns.items() if stages}


def _count_shapes(networks: xr.Dataset, method: str, stages: list[str]) -> list[int]:
    """How many clusters have each shape. A model without weights has no logits by cluster."""
    counted = networks.stage.isin(stages) & ~(networks.recorded & (networks.stage == "logits"))
    return [int(((networks[method] == shape) & counted).sum()) for shape in SHAPES]


def _bars(sheet: Sheet, axes: Axes, by_architecture: dict[str, list[int]], **about: str) -> None:
    """Draw a stacked bar of each architecture's counts, with its main shape named and its total beside it."""
    counts = np.array([*by_architecture.values()])
    totals = counts.sum(axis=1)
    shares = counts.T / totals.clip(min=1)
    starts = shares.cumsum(axis=0) - shares
    for shape, share, start, shade, ink in zip(SHAPES, shares, starts, SHADES, INKS, strict=True):
        bars = axes.barh(range(len(counts)), share, 0.8, left=start, color=shade, linewidth=0)
        sheet.keep(**about, architecture=[*by_architecture], shape=shape, share=share, of_clusters=totals)
        names = np.where(share > NAMED_FROM, shape, "")
        axes.bar_label(bars, names, label_type="center", color=ink, fontsize="small")
    axes.bar_label(bars, totals, padding=3, color="0.35", fontsize="small")
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
