"""What the modular figures share: one colour an architecture, and how panels are arranged and headed."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import cycle

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.inspection import cluster_panels
from arithmoscope.report.sheet import Sheet, Size
from arithmoscope.report.style import nth_colour, wrap_name
from arithmoscope.studies.manifolds.names import NAMES, PUBLISHED
from arithmoscope.studies.manifolds.selection import select, user_model_names

PLACES_IN_PALETTE = dict(zip(NAMES, (0, 1, 2, 4), strict=True))
USER_COLOUR = "#5d3a9b"
USER_MARKERS = "v<>pHd8"
NO_WEIGHTS = "needs weights"
NARROWEST = 0.94  # inches for an architecture's panel, so that three fit a journal's column
SMALL = 1.2  # inches, under which a panel has no room to spare
ROW_LABELS = 0.7  # inches that the labels of a grid's rows may take
STACKED = (3, 1.9)  # the size of a panel that has the sheet's width to itself


def colour(architecture: str) -> str:
    """An architecture's colour. A user's models share one, and differ in their panel or their marker."""
    if architecture in PLACES_IN_PALETTE:
        return nth_colour(PLACES_IN_PALETTE[architecture])
    return "black" if architecture in PUBLISHED else USER_COLOUR


def display_name(architecture: str, inches: float = SMALL) -> str:
    """An architecture's name. A user's is broken to suit a panel of so many inches."""
    return (NAMES | PUBLISHED).get(architecture) or wrap_name(architecture, 12 if inches < SMALL else 18)


def user_model_markers(dataset: xr.Dataset) -> dict[str, str]:
    return dict(zip(user_model_names(dataset), cycle(USER_MARKERS)))


def row_or_stack(sheet: Sheet, size: Size, width_ratios: Sequence[float]) -> list[Axes]:
    """Give panels side by side in a figure of this size, or one above another where that would crowd them."""
    if sheet.fits(2 * len(width_ratios)):
        return [*sheet.canvas(size).subplots(1, len(width_ratios), width_ratios=width_ratios)]
    return sheet.panels(len(width_ratios), STACKED, columns=1, narrowest=2.5)


def are_small(sheet: Sheet, architectures: int) -> bool:
    """Tell whether so many architectures get panels that have no room to spare."""
    return not sheet.fits(SMALL * sheet.columns(architectures, NARROWEST) + ROW_LABELS)


def is_narrowed(sheet: Sheet) -> bool:
    """Tell whether a figure has less width than it wanted, and so none to spare for a colour bar."""
    return not sheet.fits(sheet.wanted[0])


def phase_bar(sheet: Sheet, coloured: Sequence[Axes], others: Sequence[Axes] = ()) -> None:
    """Add the phase's colour bar beside the panels that it colours, or else under those and the others."""
    if is_narrowed(sheet):
        cluster_panels.phase_bar(coloured[0].figure, [*coloured, *others], location="bottom")
    else:
        cluster_panels.phase_bar(coloured[0].figure, coloured)


def wrap_caption(sheet: Sheet, caption: str, inches: float | None = None) -> str:
    """Break a caption that is too long for its panel, at its commas first."""
    if sheet.wrap(caption, inches) == caption:
        return caption
    return sheet.wrap(caption.replace(", ", ",\n"), inches)


def set_heading(sheet: Sheet, axes: Axes, architecture: str, *details: str) -> None:
    """Title a panel with an architecture's name, in its colour, over any details."""
    inches = _column_width(axes)
    lines = [
        display_name(architecture, inches),
        *(wrap_caption(sheet, line, inches) for line in details if line),
    ]
    axes.set_title("\n".join(lines), color=colour(architecture))


def set_count(sheet: Sheet, axes: Axes, networks: xr.Dataset) -> None:
    """Title a lower panel with how many networks it shows."""
    axes.set_title(wrap_caption(sheet, count_caption(networks), _column_width(axes)), fontsize="small")


def _column_width(axes: Axes) -> float:
    grid = axes.get_gridspec()
    assert grid is not None
    return (axes.figure.bbox.width / axes.figure.dpi - ROW_LABELS) / grid.ncols


def set_ylabel(sheet: Sheet, axes: Axes, label: str) -> None:
    """Label the vertical axis, in lines about as long as it is. Sums and brackets are not broken."""
    unbroken = re.sub(r"\(.*?\)| \+ ", lambda match: match[0].replace(" ", "\N{NO-BREAK SPACE}"), label)
    axes.set_ylabel(sheet.wrap(unbroken, 1.1 * axes.bbox.height / axes.figure.dpi))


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


def greatest_depth(groups: Iterable[xr.Dataset]) -> int:
    """Count the hidden layers of the deepest network in any of these groups."""
    return max(int(networks.hidden_layers.values.max(initial=1)) for networks in groups)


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


def describe_example(network: xr.Dataset) -> dict[str, str | float]:
    """Give the columns that say which example some kept numbers are of, with those of its caption."""
    return {
        "architecture": network.architecture.item(),
        "seed": int(network.seed),
        "frequency": int(network.key_frequency),
        "accuracy": float(network.accuracy),
    }


def keep_cloud(sheet: Sheet, points: np.ndarray, turns: np.ndarray, **about: str | float) -> None:
    """Keep the components of a point for each pair (a, b), and the phase that colours it."""
    a, b = np.divmod(np.arange(len(points)), math.isqrt(len(points)))
    components = {f"PC_{number}": scores for number, scores in enumerate(points.T, start=1)}
    sheet.keep(**about, a=a, b=b, phase_in_turns=turns, **components)


def plot_network_lines(
    sheet: Sheet, axes: Axes, values: xr.DataArray, architecture: str, ink: str = ""
) -> None:
    """Draw and keep a line for each network along the array's other dimension, fainter the more there are.

    The lines take the architecture's colour, unless `ink` gives another.
    """
    count = values.sizes["network"]
    along = next(str(dim) for dim in values.dims if dim != "network")
    style = {"alpha": max(0.05, max(count, 1) ** -0.5), "rasterized": count > 50}
    for seed, line in zip(values.seed.values, values.transpose("network", ...).values, strict=True):
        known = np.isfinite(line)
        x, y = values[along].values[known], line[known]
        axes.plot(x, y, color=ink or colour(architecture), linewidth=1.1, **style)
        sheet.keep(architecture=architecture, seed=seed, **{along: x, str(values.name): y})
