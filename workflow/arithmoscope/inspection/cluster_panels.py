"""Panels of one cluster: its points, coloured by the answer's phase, and its persistence diagram."""

import math
from collections.abc import Iterable

import numpy as np
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from arithmoscope.report.sheet import Canvas
from arithmoscope.report.style import CONTROL

# Cyclic, and of even lightness, so that no small point fades into the page.
WHEEL = sns.color_palette("husl", as_cmap=True)
NO_CLUSTER = "no cluster to show"
REACH = 2.0  # of a persistence diagram's axes


def turns_of_sum(modulus: int, frequency: int) -> np.ndarray:
    """The phase of the answer for each point of a cloud, in turns: that of the sum of its two positions."""
    values = np.arange(modulus)
    return (frequency * np.add.outer(values, values) % modulus).ravel() / modulus


def scatter_plane(
    axes: Axes, points: np.ndarray, turns: np.ndarray, reach: float = 0, size: float = 2
) -> None:
    """Draw points in a square panel that spans at least ±`reach`, in a cyclic colour."""
    order = np.random.default_rng(0).permutation(len(points))  # else the last rows would hide the rest
    x, y = points[order].T
    size *= max(1, min(8, 59**2 / len(points)))
    axes.scatter(x, y, c=turns[order], s=size, cmap=WHEEL, vmin=0, vmax=1, linewidths=0, rasterized=True)
    edge = 1.08 * (max(reach, np.abs(points).max()) or 1)
    axes.set(xlim=(-edge, edge), ylim=(-edge, edge), aspect="equal")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3, symmetric=True))


def component_plane(
    axes: Axes, cluster: xr.Dataset, frequency: int, components: list[int], turns: np.ndarray | None = None
) -> None:
    """Draw a cluster in two of its principal components, at the scale of all that it has `scores` for."""
    scores = cluster.scores.values
    turns = turns_of_sum(math.isqrt(len(scores)), frequency) if turns is None else turns
    scatter_plane(axes, scores[:, np.subtract(components, 1)], turns, float(abs(scores).max()))
    x, y = (f"PC {k} ({float(cluster.variance_ratio.sel(component=k)):.1%})" for k in components)
    axes.set(xlabel=x, ylabel=y)


def phase_bar(
    figure: Canvas,
    axes: Iterable[Axes],
    label: str = "phase of the sum, f·(a + b) mod n",
    fraction: float = 0.15,
    location: str = "right",
) -> None:
    """Add a colour bar for the phase beside these panels, or under them."""
    bar = figure.colorbar(
        ScalarMappable(Normalize(0, 1), WHEEL),
        ax=list(axes),
        label=label,
        shrink=0.7,
        aspect=25 if location == "right" else 40,
        fraction=fraction,
        location=location,
    )
    bar.set_ticks([0, 0.5, 1], labels=["0", "n/2", "n"])


def persistence_diagram(axes: Axes, cluster: xr.Dataset) -> None:
    """Draw a cluster's bars, with a grey band over those too short to count."""
    from persim import plot_diagrams  # it loads scipy.stats, which the other panels can do without

    edge = np.array([0, REACH])
    axes.fill_between(
        edge, edge, edge + float(cluster.long_bar.sel(degree=1)), color=CONTROL, alpha=0.25, linewidth=0
    )
    axes.set_prop_cycle(color=["0.55", "#1f2a37", "#c0392b"])
    diagrams = [bars[~np.isnan(bars[:, 0])] for bars in cluster.bars.values]
    # An empty style keeps persim from resetting the figure's own.
    plot_diagrams(diagrams, xy_range=[-0.08, REACH, -0.08, REACH], colormap={}, legend=False, ax=axes)
    betti = tuple(cluster.betti.values.astype(int).tolist())
    axes.text(0.97, 0.04, f"{cluster.manifold.item()}\n{betti}", ha="right", transform=axes.transAxes)
