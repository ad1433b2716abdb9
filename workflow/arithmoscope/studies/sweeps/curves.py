"""A sweep's learning curves: one panel of them, and the figure that has a panel for each of several."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL, over_networks
from arithmoscope.claims.intervals import Range
from arithmoscope.report.room import width_up_to
from arithmoscope.report.sheet import AXIS_LABELS, Sheet
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.panels import (
    along_one_setting,
    cell_colours,
    cells_of,
    keep_labelled,
    plain_log_ticks,
)

TITLE = "Learning curves"
STYLES: dict[str, Any] = {"train": "--", "test": "-", "validation": "-"}
COLUMNS = 3


def caption_for(outcome: xr.Dataset) -> str:
    return (
        f"{describe_curves(outcome)} The colours are the first setting's values, and a panel fixes the rest."
    )


def draw(outcome: xr.Dataset, sheet: Sheet) -> None:
    facets = cells_of(outcome, varied_settings(outcome)[1:])
    across = sheet.columns(min(len(facets), COLUMNS), narrowest=2)
    width = (width_up_to(8, sheet) - AXIS_LABELS) / across
    panels = sheet.panels(len(facets), (width, 2.3 if sheet.fits(5) else 1.6), columns=across, narrowest=2)
    for axes, (title, facet) in zip(panels, facets.items(), strict=True):
        draw_curves(axes, facet, sheet, width - 0.3)
        axes.set_title(sheet.wrap(title))
    legend_of_curves(outcome, sheet)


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


def legend_of_curves(outcome: xr.Dataset, sheet: Sheet) -> None:
    """Say which value of the first varied setting each colour is, and which pairs each dash."""
    name, cells = along_one_setting(outcome)
    handles = [Line2D([], [], color=colour) for colour in cell_colours(outcome) if name]
    handles += [Line2D([], [], linestyle=STYLES.get(side, "-"), color=CONTROL) for side in sides_of(outcome)]
    values = [*cells] if name else []
    sheet.legend(handles, [*values, *sides_of(outcome)], title=name or None)


def draw_curves(axes: Axes, outcome: xr.Dataset, sheet: Sheet, inches: float) -> None:
    """Draw the accuracies of each value of the first varied setting, in its colour, on axes so wide."""
    if outcome.diverged.all():
        nothing_to_show(axes, "Every network diverged.")
        return
    cells = along_one_setting(outcome)[1]
    for cell, colour in zip(cells.values(), cell_colours(outcome), strict=True):
        _one_cell(axes, cell.isel(seed=~cell.diverged.values), sides_of(outcome), colour, sheet)
    axes.set(xlabel="step", ylabel="accuracy", ylim=(-0.02, 1.02))
    axes.locator_params(axis="x", nbins=max(2, int(2 * inches)))
    if "steps_to_generalise" in outcome:
        axes.set_xscale("log")
        plain_log_ticks(axes.xaxis, inches)


def _one_cell(axes: Axes, cell: xr.Dataset, sides: dict[str, str], colour: ColorType, sheet: Sheet) -> None:
    """Draw one cell's accuracies: a line for each seed, or with enough seeds their mean and its interval."""
    if not cell.sizes["seed"]:
        return
    cell = cell[[*sides.values(), "held_out"]].dropna("step", how="all", subset=[*sides.values()][-1:])
    cell = cell.sel(step=slice(1, None)).transpose("step", "seed", ...)
    for side, variable in sides.items():
        accuracy = cell[variable]
        style = STYLES.get(side, "-")
        about = {"panel": "curves", "pairs": side}
        if cell.sizes["seed"] < FEWEST_FOR_INTERVAL:
            axes.plot(cell.step, accuracy, style, color=colour, linewidth=1)
            keep_labelled(sheet, {**about, "accuracy": accuracy.T})
            continue
        accuracy = accuracy.copy(data=pd.DataFrame(accuracy.values).ffill())
        mean = accuracy.mean("seed")
        axes.plot(cell.step, mean, style, color=colour)
        shown = {"mean_accuracy": mean}
        if side != "train":
            within = Range(0, 1, int(cell.held_out.min()))
            estimates = [over_networks(row, within) for row in accuracy.values]
            low, high = np.array([(estimate.low, estimate.high) for estimate in estimates], float).T
            axes.fill_between(cell.step, low, high, color=colour, alpha=0.2, linewidth=0)
            shown |= {"low": mean.copy(data=low), "high": mean.copy(data=high)}
        keep_labelled(sheet, {**about, **shown})
