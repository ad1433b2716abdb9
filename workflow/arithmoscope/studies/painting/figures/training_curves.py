"""The loss and the validation accuracy in each stage of training."""

import numpy as np
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nothing_to_show, nth_colour
from arithmoscope.studies.painting.figures.drawing import TRAINED, wide_or_tall
from arithmoscope.studies.painting.selection import select_painters

TITLE = "Training curves"
CAPTION = (
    "See whether each accuracy has levelled off by the end of its training. The joint painter trains all "
    "its parts at once, and the phased painter trains its encoder, trunk and decoder in turn. Each stage "
    "has a panel for the weighted terms of its loss (Eq. 2) and one for its accuracy on validation digits, "
    "with a line for each network. The ablations are variants of the joint painter whose losses are not "
    "comparable, so only their accuracy is shown. The validation sample is small, and under the paper's "
    "recipe its digits are trained on too."
)

STAGES = {
    "joint": ("joint", "joint training", "answers right"),
    "phase_1": ("phased", "phase 1", "symbols read"),
    "phase_2": ("phased", "phase 2", "all slots right"),
    "phase_3": ("phased", "phase 3", "answers right"),
}
ACROSS_NEEDS = 6.5  # inches


def draw(performance: xr.Dataset, sheet: Sheet) -> None:
    canvas = wide_or_tall(sheet, (12, 5), 8.4, ACROSS_NEEDS)
    count = len(STAGES) + 1
    *stages, ablations = (
        canvas.subplots(2, count).T if sheet.fits(ACROSS_NEEDS) else canvas.subplots(count, 2)
    )
    colours = {"pixel": TRAINED, "slots": nth_colour(3), "modular": nth_colour(5), "symbol": nth_colour(9)}
    for (losses, accuracies), (stage, (population, title, scored)) in zip(
        stages, STAGES.items(), strict=True
    ):
        history = select_painters(performance, population)["history"].sel(stage=stage)
        losses.set_title(title)
        if not history.sizes["network"]:
            nothing_to_show(losses, f"no {population}\npainter")
            accuracies.set_axis_off()
            continue
        for block, colour in colours.items():
            _lines(sheet, losses, history, block, colour, title)
        losses.set(yscale="log", ylabel="loss")
        _lines(sheet, accuracies, history, "accuracy", "0.15", title)
        accuracies.set(title=title, ylabel=f"{scored} (%)", ylim=(0, 101))
    _ablations(sheet, ablations[0], ablations[1], performance)
    keys = [Line2D([], [], color=colour) for colour in colours.values()]
    sheet.legend(keys, [f"{block} loss" for block in colours])


def _ablations(sheet: Sheet, legend: Axes, axes: Axes, performance: xr.Dataset) -> None:
    """Draw every ablation's accuracy in one panel, and name them in another."""
    legend.set_axis_off()
    axes.set_title("ablations")
    names = dict.fromkeys(performance["architecture"].values[performance["population"].values == "ablation"])
    if not names:
        nothing_to_show(axes, "no ablations")
        return
    colours = sns.color_palette("Dark2", len(names)).as_hex()
    for name, colour in zip(names, colours, strict=True):
        history = select_painters(performance, "ablation", name)["history"].sel(stage="joint")
        _lines(sheet, axes, history, "accuracy", colour, "ablations")
    axes.set(ylabel="answers right (%)", ylim=(0, 101))
    keys = [Line2D([], [], color=colour) for colour in colours]
    key = legend.legend(
        keys, [*names], title="ablations", loc="center right", handlelength=1, labelspacing=0.3
    )
    key.set_in_layout(False)


def _lines(sheet: Sheet, axes: Axes, history: xr.DataArray, curve: str, colour: str, panel: str) -> None:
    """Draw one curve of each network that recorded it."""
    is_accuracy = curve == "accuracy"
    quantity = "accuracy (%)" if is_accuracy else f"{curve} loss"
    for network in history:
        values = network.sel(curve=curve).values * (100 if is_accuracy else 1)
        recorded = ~np.isnan(values)
        steps = network.sel(curve="step").values[recorded]
        axes.plot(steps, values[recorded], color=colour, linewidth=1.1)
        sheet.keep(
            panel=panel, network=network["network"], quantity=quantity, step=steps, value=values[recorded]
        )
    axes.set_xlabel("step")
