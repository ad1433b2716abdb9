"""A sweep's second figure: how each network's weights came to order."""

import numpy as np
import xarray as xr
from matplotlib.lines import Line2D

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.sweeps.panels import along_one_setting, cell_colours, keep_labelled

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


def draw(outcome: xr.Dataset, sheet: Sheet) -> None:
    size = (3.8, 2.3) if sheet.fits(4.4) else (2.85, 1.35)
    panels = sheet.panels(len(PANELS), size, columns=2, narrowest=2)
    name, cells = along_one_setting(outcome)
    colours = dict(zip(cells, cell_colours(outcome), strict=True))
    given = [measure for measure in PANELS if measure in outcome and outcome[measure].count()]
    for axes in panels[1:]:
        axes.sharex(panels[0])
    for axes, (measure, label) in zip(panels, PANELS.items(), strict=True):
        if measure not in given:
            nothing_to_show(axes, f"These networks give no {label}.")
            continue
        for value, cell in cells.items():
            for curve in cell[measure].transpose(..., "step").values.reshape(-1, outcome.sizes["step"]):
                known = np.isfinite(curve)
                axes.plot(outcome.step.values[known], curve[known], color=colours[value], linewidth=1)
        axes.set(xlabel="step", ylabel=sheet.wrap(label, size[1] - 0.15), ylim=(0, None))
        axes.locator_params(axis="x", nbins=5)
    if given:
        shown = outcome[given].dropna("step", how="all")
        keep_labelled(sheet, {measure: shown[measure] for measure in given})
    if name:
        sheet.legend([Line2D([], [], color=colour) for colour in colours.values()], [*colours], title=name)
