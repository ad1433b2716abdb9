"""What the modular figures share: one colour an architecture, and the words that head a panel."""

from itertools import cycle

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.report.style import PALETTE, wrap_name
from arithmoscope.studies.manifolds.names import NAMES, PUBLISHED
from arithmoscope.studies.manifolds.selection import select, user_model_names

COLOURS = dict(zip(NAMES, (*PALETTE[:3], PALETTE[4]), strict=True)) | dict.fromkeys(PUBLISHED, "black")
USER_COLOUR = "#5d3a9b"
USER_MARKERS = "v<>pHd8"
NO_WEIGHTS = "needs weights"


def colour(architecture: str) -> str:
    """An architecture's colour. A user's models share one, and differ in their panel or their marker."""
    return COLOURS.get(architecture, USER_COLOUR)


def display_name(architecture: str) -> str:
    return (NAMES | PUBLISHED).get(architecture) or wrap_name(architecture)


def user_model_markers(dataset: xr.Dataset) -> dict[str, str]:
    return dict(zip(user_model_names(dataset), cycle(USER_MARKERS)))


def set_heading(axes: Axes, architecture: str, detail: str = "") -> None:
    """Title a panel with an architecture's name, in its colour, over any detail."""
    title = "\n".join(filter(None, [display_name(architecture), detail]))
    axes.set_title(title, color=colour(architecture))


def count_caption(networks: xr.Dataset) -> str:
    """How many networks a panel shows, and how many of them were capped, and if an outside model errs."""
    count = networks.sizes["network"]
    caption = "1 network" if count == 1 else f"{count} networks"
    capped = int(networks.capped.sum())
    if capped:
        caption += f", {capped} capped"
    if ((networks.population == "outside") & (networks.accuracy < 1)).any():
        caption += ", with errors"
    return caption


def shown_architectures(examples: xr.Dataset) -> list[str]:
    """The architectures that get a panel: those of the paper that this run has, and then the user's."""
    present = [name for name in (*NAMES, *PUBLISHED) if select(examples, name).sizes["network"]]
    return [*present, *user_model_names(examples)] or [*NAMES]


def example_network(examples: xr.Dataset, architecture: str, depth: int = 1) -> xr.Dataset | None:
    """The example network, cut to its own modulus; None if there is none, or it has no cluster."""
    networks = select(examples, architecture, depth)
    if not networks.sizes["network"] or not networks.key_frequency[0]:
        return None
    n = int(networks.modulus[0])
    return networks.isel(network=0, pair=slice(n * n), token=slice(n), i=slice(n), j=slice(n))


def example_caption(network: xr.Dataset) -> str:
    """The example's frequency, and its accuracy if it gets some pair wrong."""
    caption = f"f = {int(network.key_frequency)}"
    accuracy = float(network.accuracy)
    if accuracy < 1:
        caption += f", {np.floor(1000 * accuracy) / 10}% right"
    return caption


def plot_network_lines(axes: Axes, values: xr.DataArray, architecture: str, ink: str = "") -> None:
    """Draw a line for each network along the array's other dimension, fainter the more there are.

    The lines take the architecture's colour, unless `ink` gives another.
    """
    count = values.sizes["network"]
    along = next(values[dim].values for dim in values.dims if dim != "network")
    for line in values.transpose("network", ...).values:
        known = np.isfinite(line)
        style = {"alpha": max(0.05, count**-0.5), "rasterized": count > 50}
        axes.plot(along[known], line[known], color=ink or colour(architecture), linewidth=1.1, **style)
