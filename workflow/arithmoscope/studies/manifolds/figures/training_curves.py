"""How each group of modular networks trained."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import network_kinds, select, user_model_names

TITLE = "Training curves"
CAPTION = (
    "Compare when accuracy reaches 1 with when purity levels off. A line for each network, at the checks of "
    "the stopping rule. Test accuracy is complete well before the first layer is pure, which is why training "
    "stops on purity: the median share of a live neuron's power at its key frequency. The loss leaves out "
    "the weight penalty."
)
ROWS = ("cross-entropy", "accuracy", "median purity")


def draw(behaviour: xr.Dataset) -> Figure:
    columns = network_kinds(behaviour) or [("depth 1", 1, "main")]
    columns += [(name, 1, "own") for name in user_model_names(behaviour, ("own",))]
    size = (max(2.5 * len(columns) + 0.8, 6.5), 6)
    figure, grid = plt.subplots(
        len(ROWS), len(columns), figsize=size, sharex="col", sharey="row", squeeze=False
    )
    for (loss, accuracy, purity), (kind, depth, population) in zip(grid.T, columns, strict=True):
        for architecture in [kind] if population == "own" else NAMES:
            networks = select(behaviour, architecture, depth, population)
            for axes, name in ((loss, "loss"), (accuracy, "accuracy")):
                panels.plot_network_lines(axes, networks[f"train_{name}"], architecture, ":")
                panels.plot_network_lines(axes, networks[f"test_{name}"], architecture)
            panels.plot_network_lines(purity, networks.median_purity, architecture)
        shown = select(behaviour, kind if population == "own" else None, depth, population)
        loss.set(title=f"{kind}\n{panels.count_caption(shown)}", yscale="log")
        purity.set_xlabel("epoch")
    for axes, label in zip(grid[:, 0], ROWS, strict=True):
        axes.set_ylabel(label)
    handles = [
        Line2D([], [], color=panels.colour(architecture), label=name) for architecture, name in NAMES.items()
    ]
    handles += [
        Line2D([], [], color="0.3", label="test"),
        Line2D([], [], color="0.3", ls=":", label="training"),
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure
