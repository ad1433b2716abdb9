"""A sweep's second figure: how each network's weights came to order."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.sweeps.panels import along_one_setting, cell_colours

TITLE = "How the weights came to order"
CAPTION = (
    "A line for each network, from its untrained self at step 0, in the colour of the first varied setting. "
    "The Gini coefficient is 0 if the embedding uses all harmonics alike, and near 1 if it uses few. The "
    "inverse participation ratio is 1 if each first-layer neuron has one harmonic. The phase error is 0 if "
    "each neuron's output phase is the sum of its input phases, and π/2 by chance."
)
PANELS = {
    "weight_norm": "norm of the weights",
    "gini": "Gini coefficient",
    "inverse_participation": "inverse participation ratio",
    "output_phase_error": "phase error (radians)",
}


def draw(outcome: xr.Dataset) -> Figure:
    figure, panels = plt.subplots(2, 2, figsize=(8, 5), sharex=True)
    name, cells = along_one_setting(outcome)
    colours = dict(zip(cells, cell_colours(outcome), strict=True))
    for axes, (measure, label) in zip(panels.flat, PANELS.items(), strict=True):
        if measure not in outcome or not outcome[measure].count():
            nothing_to_show(axes, f"These networks give no {label}.")
            continue
        for value, cell in cells.items():
            for curve in cell[measure].transpose(..., "step").values.reshape(-1, outcome.sizes["step"]):
                known = xr.DataArray(curve, {"step": outcome.step}).dropna("step")
                axes.plot(known.step, known, color=colours[value], linewidth=1, label=value)
        axes.set(xlabel="step", ylabel=label, ylim=(0, None))
        axes.tick_params(labelbottom=True)
    if name:
        handles = [Line2D([], [], color=colour, label=value) for value, colour in colours.items()]
        figure.legend(handles=handles, title=name, loc="outside right upper")
    return figure
