"""How each architecture trained: its answers are right long before its neurons are pure."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullLocator, PercentFormatter

from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import network_kinds, select, user_model_names

TITLE = "Training curves"
CAPTION = (
    "Where red lags behind black, a network already answers rightly but its neurons are not yet the clean "
    "waves that the claims are about. Purity is the median share of a live first-layer neuron's power at its "
    "key frequency. Each line is one network, and epochs are on a logarithmic scale after the first check. "
    "The loss leaves out the weight penalty. The table of networks says how the kinds that are not drawn "
    "here ended, and behaviour.nc has their curves."
)
# Each curve's row, label and colour.
CURVES = {
    "test_accuracy": (0, "test accuracy", "black"),
    "median_purity": (0, "purity of the neurons", "#b2182b"),
    "train_loss": (1, "training loss", "0.65"),
    "test_loss": (1, "test loss", "#3f3d7a"),
}


def draw(behaviour: xr.Dataset, sheet: Sheet) -> None:
    kind, depth, population = (network_kinds(behaviour) or [("depth 1", 1, "main")])[0]
    architectures = [*NAMES, *user_model_names(behaviour, ("own",))]
    grid = sheet.grid(2, len(architectures), (1.9, 2), narrowest=panels.NARROWEST, sharex="col", sharey="row")
    for column, architecture in zip(grid.T, architectures, strict=True):
        networks = select(behaviour, architecture, depth, population)
        detail = kind if architecture in NAMES else ""
        panels.set_heading(sheet, column[0], architecture, detail, panels.count_caption(networks))
        for name, (row, _, colour) in CURVES.items():
            panels.plot_network_lines(sheet, column[row], networks[name], architecture, colour)
        _epoch_axis(column[-1], networks.test_accuracy.dropna("epoch", how="all").epoch.values)
    for top, bottom in zip(leftmost(grid[0]), leftmost(grid[1]), strict=True):
        panels.set_ylabel(sheet, top, "accuracy and purity")
        bottom.set_ylabel("cross-entropy")
    grid[0, 0].set_ylim(0, 1.04)
    grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    grid[1, 0].set_yscale("log")
    _, labels, colours = zip(*CURVES.values(), strict=True)
    sheet.legend([Line2D([], [], color=colour) for colour in colours], labels)


def _epoch_axis(axes: Axes, epochs: np.ndarray) -> None:
    """Stretch the early epochs, in which accuracy rises."""
    first_check = epochs[1] if len(epochs) > 1 else 1
    axes.set_xscale("symlog", linthresh=first_check, linscale=0.4)
    powers = [10**power for power in range(9) if first_check < 10**power <= epochs.max(initial=0)]
    axes.set(xlabel="epoch", xticks=[0, *(powers or epochs[-1:])])
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_locator(NullLocator())
