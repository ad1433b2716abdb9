"""The figure of a user's own analysis across a sweep, if their file draws none."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from arithmoscope.claims.estimate import over_networks
from arithmoscope.report.style import PALETTE, escape_mathtext, nothing_to_show
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.panels import along_one_setting, phase_diagrams

TITLE = "$name"


def caption_for(dataset: xr.Dataset) -> str:
    marks = "Dots are seeds, and a bar is the mean's 95% interval."
    if len(varied_settings(dataset)) > 1:
        marks = "Each cell has the mean over its seeds."
    return f"The first number that this analysis gives for each network that did not diverge. {marks}"


def draw(dataset: xr.Dataset) -> Figure:
    """Draw the first variable that has a single number for each network."""
    numbers = [
        variable
        for variable in dataset.data_vars.values()
        if variable.dtype.kind in "iuf" and variable.dims == dataset.diverged.dims
    ]
    if not numbers:
        figure, axes = plt.subplots(figsize=(6, 1))
        nothing_to_show(axes, "It gives no single number for a network. Define draw(dataset) to show it.")
        return figure
    name = numbers[0].name
    label = escape_mathtext(str(numbers[0].attrs["long_name"]))
    if len(varied_settings(dataset)) > 1:
        means = dataset[name].mean("seed")

        def text(cell: xr.Dataset) -> str:
            if cell.diverged.all():
                return "diverged"
            return f"{float(cell[name].mean()):.3g}".replace("nan", "–")

        return phase_diagrams(dataset, means, text, Normalize(float(means.min()), float(means.max())), label)
    figure, axes = plt.subplots(figsize=(4, 3))
    setting, cells = along_one_setting(dataset)
    for at, cell in enumerate(cells.values()):
        mean = over_networks(cell[name])
        axes.plot(
            np.full(cell.sizes["seed"], at), cell[name], "o", color=PALETTE[0], alpha=0.7, label="seeds"
        )
        axes.plot([at, at], np.array([mean.low, mean.high], float), color=PALETTE[0], label="interval")
    axes.set_xticks(range(len(cells)), [*cells])
    axes.set(xlabel=setting, ylabel=label, xlim=(-0.6, len(cells) - 0.4))
    return figure
