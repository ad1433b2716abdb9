"""What the modular figures share: one colour an architecture, and panels of points coloured by their sum."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arithmoscope.modular.study.selection import NAMES, PUBLISHED, select, user_model_names
from arithmoscope.report.style import PALETTE

COLOURS = dict(zip(NAMES, (*PALETTE[:3], PALETTE[4]), strict=True)) | dict.fromkeys(PUBLISHED, "black")
USER_COLOUR, USER_MARKERS = "#5d3a9b", "v<>pHd8"
# Cyclic, and of even lightness, so that no small point fades into the page.
WHEEL = sns.color_palette("husl", as_cmap=True)
NO_CLUSTER = "no cluster to show"
NO_WEIGHTS = "needs weights"


def colour(architecture: str) -> str:
    """A user's models share one colour, and differ in their panel or their marker."""
    return COLOURS.get(architecture, USER_COLOUR)


def display_name(architecture: str) -> str:
    return (NAMES | PUBLISHED).get(architecture, architecture)


def user_model_markers(dataset: xr.Dataset) -> dict[str, str]:
    return dict(zip(user_model_names(dataset), cycle(USER_MARKERS)))


def set_heading(axes: Axes, architecture: str, detail: str = "") -> None:
    title = "\n".join(filter(None, [display_name(architecture), detail]))
    axes.set_title(title, color=colour(architecture))


def count_caption(networks: xr.Dataset) -> str:
    """How many networks a panel shows, and how many of them were capped, and if an outside model errs."""
    count, capped = networks.sizes["network"], int(networks.capped.sum())
    wrong = int(((networks.population == "outside") & (networks.accuracy < 1)).sum())
    return (
        f"{count} network{'s' * (count != 1)}" + f", {capped} capped" * bool(capped) + ", with errors" * wrong
    )


def shown_architectures(examples: xr.Dataset) -> list[str]:
    """Ours, then those of the paper's two checkpoints that this run has, then the user's."""
    return [
        *NAMES,
        *(name for name in PUBLISHED if name in examples.architecture),
        *user_model_names(examples),
    ]


def example_network(examples: xr.Dataset, architecture: str, depth: int = 1) -> xr.Dataset | None:
    """The example network, cut to its own modulus; None if there is none, or it has no cluster."""
    found = select(examples, architecture, depth)
    if not found.sizes["network"] or not found.key_frequency[0]:
        return None
    n = int(found.modulus[0])
    return found.isel(network=0, pair=slice(n * n), token=slice(n), i=slice(n), j=slice(n))


def example_caption(network: xr.Dataset) -> str:
    accuracy = float(network.accuracy)
    return f"f = {int(network.key_frequency)}" + f", {np.floor(1000 * accuracy) / 10}% right" * (accuracy < 1)


def turns_of_sum(modulus: int, frequency: int) -> np.ndarray:
    """The phase of a + b for each pair, in turns."""
    values = np.arange(modulus)
    return (frequency * np.add.outer(values, values) % modulus).ravel() / modulus


def scatter_plane(
    axes: Axes, points: np.ndarray, turns: np.ndarray, reach: float = 0, size: float = 2
) -> None:
    """Points in a square panel that spans at least ±`reach`, in a cyclic colour."""
    order = np.random.default_rng(0).permutation(len(points))  # else the last rows would hide the rest
    x, y = points[order].T
    size *= max(1, min(8, 59**2 / len(points)))
    axes.scatter(x, y, c=turns[order], s=size, cmap=WHEEL, vmin=0, vmax=1, linewidths=0, rasterized=True)
    edge = 1.08 * (max(reach, np.abs(points).max()) or 1)
    axes.set(xlim=(-edge, edge), ylim=(-edge, edge), aspect="equal")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3, symmetric=True))


def component_plane(axes: Axes, cluster: xr.Dataset, frequency: int, components: list[int]) -> None:
    """A cluster in two of its principal components, at the scale of all that it has `scores` for."""
    scores = cluster.scores.values
    turns = turns_of_sum(int(cluster.modulus), frequency)
    scatter_plane(axes, scores[:, np.subtract(components, 1)], turns, float(abs(scores).max()))
    x, y = (f"PC {k} ({float(cluster.variance_ratio.sel(component=k)):.1%})" for k in components)
    axes.set(xlabel=x, ylabel=y)


def phase_bar(
    figure: Figure,
    axes: Iterable[Axes],
    label: str = "phase of the sum, f·(a + b) mod n",
    fraction: float = 0.15,
) -> None:
    bar = figure.colorbar(
        ScalarMappable(Normalize(0, 1), WHEEL),
        ax=list(axes),
        label=label,
        shrink=0.7,
        aspect=25,
        fraction=fraction,
    )
    bar.set_ticks([0, 0.5, 1], labels=["0", "n/2", "n"])


def plot_network_lines(axes: Axes, values: xr.DataArray, architecture: str, linestyle: str = "-") -> None:
    """A line for each network along the array's other dimension, fainter the more there are."""
    count, along = (
        values.sizes["network"],
        next(values[dim].values for dim in values.dims if dim != "network"),
    )
    for own in values.transpose("network", ...).values:
        known = np.isfinite(own)
        style = {"color": colour(architecture), "alpha": max(0.05, count**-0.5), "rasterized": count > 50}
        axes.plot(along[known], own[known], linestyle, linewidth=1.1, **style)
