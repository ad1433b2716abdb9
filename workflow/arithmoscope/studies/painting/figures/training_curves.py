"""The loss and the validation accuracy in each stage of training."""

import matplotlib.pyplot as plt
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.report.style import PALETTE, nothing_to_show
from arithmoscope.studies.painting.figures.drawing import TRAINED
from arithmoscope.studies.painting.selection import select_painters

TITLE = "Training curves"
CAPTION = (
    "See whether each accuracy has levelled off by the end of its training. The weighted blocks of the loss "
    "(Eq. 2) and the accuracy on validation digits, with one line for each network. The ablations' losses "
    "are not comparable, so only their accuracy is shown. The validation sample is small, and under the "
    "paper's recipe its digits are trained on too."
)

STAGES = {
    "joint": ("joint", "joint training", "OCR"),
    "phase_1": ("phased", "phase 1", "symbols read"),
    "phase_2": ("phased", "phase 2", "all three slots right"),
    "phase_3": ("phased", "phase 3", "OCR"),
}
BLOCKS = dict(
    zip(("pixel", "slots", "modular", "symbol"), (TRAINED, PALETTE[3], PALETTE[5], PALETTE[9]), strict=True)
)


def draw(performance: xr.Dataset) -> Figure:
    figure, (losses, accuracies) = plt.subplots(2, len(STAGES) + 1, figsize=(12, 4.8))
    for top, bottom, (stage, (population, title, scored)) in zip(
        losses, accuracies, STAGES.items(), strict=False
    ):
        history = select_painters(performance, population)["history"].sel(stage=stage)
        top.set_title(title)
        if not history.sizes["network"]:
            nothing_to_show(top, f"no {population} painter")
            bottom.set_axis_off()
            continue
        for block, colour in BLOCKS.items():
            _lines(top, history, block, colour, block)
        top.set(yscale="log", ylabel="loss", xlabel="step")
        top.legend(fontsize="small")
        _lines(bottom, history, "accuracy", "0.15")
        bottom.set(xlabel="step", ylabel=f"{scored} (%)", ylim=(0, 101))

    legend, axes = losses[-1], accuracies[-1]
    names = dict.fromkeys(performance["architecture"].values[performance["population"].values == "ablation"])
    if not names:
        nothing_to_show(axes, "no ablations")
    for name, colour in zip(names, sns.color_palette("Dark2", len(names)), strict=True):
        history = select_painters(performance, "ablation", name)["history"].sel(stage="joint")
        _lines(axes, history, "accuracy", colour, name)
    axes.set(xlabel="step", ylabel="answers right (%)", ylim=(0, 101))
    legend.legend(*axes.get_legend_handles_labels(), loc="lower center")
    legend.set_title("ablations")
    legend.set_axis_off()
    return figure


def _lines(axes: Axes, history: xr.DataArray, curve: str, colour: object, label: str = "") -> None:
    values = history.sel(curve=curve) * (100 if curve == "accuracy" else 1)
    if values.notnull().any():
        lines = axes.plot(history.sel(curve="step").T, values.T, color=colour, linewidth=1.1)
        lines[0].set_label(label)
