"""Figure 10: how often steering turns one operator into another, as published and controlled."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.report.style import CONTROL
from arithmoscope.studies.painting.figures.drawing import TRAINED, name_of_mean
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 10. Steering"
MARGIN = 5  # points by which a push must pass its controls to be drawn dark
CAPTION = (
    "Steering pushes the trunk from one operator towards another, so that 7 + 2 should be painted as 5 when "
    "+ is pushed to −. Top: that push, as its strength λ grows. Bottom: every push, at its chosen λ. A bar "
    f"is dark if it passes both controls by {MARGIN} points: a push in a random direction, and always "
    "painting the new operator's commonest answer. As published, the direction is fitted and scored on the "
    "same images, and λ has a fixed range. Controlled, it is scored on other handwriting, without the cells "
    "where both operators agree, and λ's range follows the distance between the operators' means, since "
    "nothing fixes the scale of the trunk."
)
CONTROLS = {"random_rate": ("o", "a random push"), "constant_rate": ("D", "the commonest answer")}
PALE = "#c9c8e3"  # a push that does little better than a control


def draw(flips: xr.Dataset) -> Figure:
    mean = flips.mean("network")
    figure, grid = plt.subplots(
        2, mean.sizes["version"], figsize=(7.5, 6), height_ratios=(1, 2.2), sharey="row"
    )
    for (top, bottom), version in zip(grid.T, mean["version"].values, strict=True):
        pairs = mean.sel(version=version)
        example = pairs.isel(pair=0)
        _sweep(top, example)
        top.set_title(f"{version.replace('_', ' ').capitalize()}\nOne push: {_name(example)}")
        _rates(bottom, pairs.sortby("target"))
    grid[0, 0].set_ylabel("answers (%)")
    grid[0, -1].legend(loc="upper right", fontsize="small")
    grid[1, 0].invert_yaxis()
    figure.legend(*grid[1, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle(f"Does a push change the operator? ({name_of_mean(flips)})", wrap=True)
    return figure


def _name(pair: xr.Dataset) -> str:
    return f"{SIGN[pair['source'].item()]} to {SIGN[pair['target'].item()]}"


def _sweep(axes: Axes, pair: xr.Dataset) -> None:
    """Draw the old operator's answer giving way to the new one's."""
    axes.plot(pair["strength"], pair["kept"], ":", color=CONTROL, label="old operator's")
    axes.plot(pair["strength"], pair["flipped"], color=TRAINED, linewidth=2, label="new operator's")
    axes.set(xlabel="strength λ", ylim=(0, 100))


def _rates(axes: Axes, pairs: xr.Dataset) -> None:
    """Draw a bar for each pair of operators, with a mark for each control."""
    places = np.arange(pairs.sizes["pair"])
    best_control = np.maximum(pairs["random_rate"].values, pairs["constant_rate"].values)
    works = pairs["rate"].values >= best_control + MARGIN
    axes.barh(places, pairs["rate"], 0.7, color=np.where(works, TRAINED, PALE))
    for control, (marker, label) in CONTROLS.items():
        axes.plot(pairs[control], places, marker, color="black", markerfacecolor="white", label=label)
    axes.set_yticks(places, [_name(pairs.isel(pair=place)) for place in places])
    axes.set(xlim=(0, 100), xlabel="new operator's answers (%)")
    axes.set_title(f"{works.sum()} of {len(works)} pass both controls")
