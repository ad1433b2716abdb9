"""A sweep's learning curves: one panel of them, and the figure that has a panel for each of several."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL, over_networks
from arithmoscope.claims.intervals import Range
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.panels import along_one_setting, cell_colours, cells_of, plain_log_ticks

TITLE = "Learning curves"
STYLES: dict[str, Any] = {"train": "--", "test": "-", "validation": "-"}
COLUMNS = 3


def caption_for(outcome: xr.Dataset) -> str:
    return (
        f"{describe_curves(outcome)} The colours are the first setting's values, and a panel fixes the rest."
    )


def draw(outcome: xr.Dataset) -> Figure:
    name, cells = along_one_setting(outcome)
    facets = cells_of(outcome, varied_settings(outcome)[1:])
    rows, columns = math.ceil(len(facets) / COLUMNS), min(len(facets), COLUMNS)
    figure, panels = plt.subplots(rows, columns, figsize=(8, 0.6 + 2.2 * rows), squeeze=False)
    for axes in panels.flat[len(facets) :]:
        axes.remove()
    for axes, (title, facet) in zip(panels.flat, facets.items(), strict=False):
        draw_curves(axes, facet)
        axes.set_title(title)
    values = zip(cells, cell_colours(outcome), strict=True)
    handles = [Line2D([], [], color=colour, label=value) for value, colour in values]
    figure.legend(handles=handles + key_of_sides(outcome), title=name, loc="outside upper center", ncols=6)
    return figure


def describe_curves(outcome: xr.Dataset) -> str:
    what = "Accuracy on the training pairs (dashed) and on the test pairs"
    if "validation" in sides_of(outcome):
        what = "Accuracy on validation digits, one phase after the other"
    elif "all pairs" in sides_of(outcome):
        what = "Accuracy on all pairs"
    if outcome.sizes["seed"] < FEWEST_FOR_INTERVAL:
        return f"{what}, with a line for each seed."
    return (
        f"{what}, as the mean over seeds with its 95% interval. A seed that stopped early stays in the mean "
        "at its last value."
    )


def sides_of(outcome: xr.Dataset) -> dict[str, str]:
    """The variable of each set of pairs that has an accuracy. A user's own loop need not say its split."""
    sides = {side: f"{side}_accuracy" for side in STYLES if f"{side}_accuracy" in outcome}
    if "accuracy" in outcome and not outcome.test_accuracy.count():
        return {"all pairs": "accuracy"}
    return sides


def key_of_sides(outcome: xr.Dataset) -> list[Line2D]:
    return [
        Line2D([], [], linestyle=STYLES.get(side, "-"), color=CONTROL, label=side)
        for side in sides_of(outcome)
    ]


def draw_curves(axes: Axes, outcome: xr.Dataset) -> None:
    """Draw the accuracies of each value of the first varied setting, in its colour."""
    if outcome.diverged.all():
        nothing_to_show(axes, "Every network diverged.")
        return
    cells = along_one_setting(outcome)[1]
    for (value, cell), colour in zip(cells.items(), cell_colours(outcome), strict=True):
        _one_cell(axes, cell.isel(seed=~cell.diverged.values), sides_of(outcome), colour, value)
    axes.set(xlabel="step", ylabel="accuracy", ylim=(-0.02, 1.02))
    if "steps_to_generalise" in outcome:
        axes.set_xscale("log")
        plain_log_ticks(axes.xaxis)


def _one_cell(axes: Axes, cell: xr.Dataset, sides: dict[str, str], colour: ColorType, value: str) -> None:
    """Draw one cell's accuracies: a line for each seed, or with enough seeds their mean and its interval."""
    if not cell.sizes["seed"]:
        return
    cell = cell[[*sides.values(), "held_out"]].dropna("step", how="all", subset=[*sides.values()][-1:])
    cell = cell.sel(step=slice(1, None)).transpose("step", "seed", ...)
    for side, variable in sides.items():
        accuracy = cell[variable]
        style = STYLES.get(side, "-")
        label = f"{side} {value}".strip()
        if cell.sizes["seed"] < FEWEST_FOR_INTERVAL:
            axes.plot(cell.step, accuracy, style, color=colour, linewidth=1, label=label)
            continue
        accuracy = accuracy.copy(data=pd.DataFrame(accuracy.values).ffill())
        axes.plot(cell.step, accuracy.mean("seed"), style, color=colour, label=label)
        if side != "train":
            within = Range(0, 1, int(cell.held_out.min()))
            means = [over_networks(row, within) for row in accuracy.values]
            low, high = np.array([(mean.low, mean.high) for mean in means], float).T
            axes.fill_between(
                cell.step, low, high, color=colour, alpha=0.2, linewidth=0, label=f"{label}, interval"
            )
