"""Figure 4: how many units paint one slot only, and what the strongest paint."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from arithmoscope.measures.spectra import shares
from arithmoscope.painting.data.task import SIDE, SLOTS
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    TRAINED,
    first,
    name_of,
    name_of_mean,
    show_footprints,
)

TITLE = "Figure 4. Decoder unit atlas"
CAPTION = (
    "The paper says that many units each paint one slot of the answer: its sign, tens or units. If so, the "
    "dark bars reach the diamonds and pass the grey bars. A unit's footprint is what the decoder paints when "
    "that unit alone is on, less what it paints when none is, and a specialist has 70% of that energy in one "
    "slot, unless the settings say otherwise. The decoder never sees every unit off in training, so a "
    "footprint also shows that baseline fading, in blue. The second chart counts only the ink that is added, "
    "in red. Under each of the largest footprints is the share of its energy in each slot."
)
MEASURES = {"specialists": "whole footprint", "ink_specialists": "added ink only"}
PROBES = {"units": ("our units", TRAINED, -0.2), "random": ("random directions", CONTROL, 0.2)}
PAPERS_SHARES = {"tens": 25, "units": 30}
SHOWN, COLUMNS = 8, 4


def draw(atlas: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(7.5, 5.2))
    top, bottom = figure.subfigures(2, 1, height_ratios=(1, 1.05), hspace=0.04, squeeze=False).flat
    charts = top.subplots(1, len(MEASURES), sharex=True, sharey=True)
    for axes, (measure, title) in zip(charts, MEASURES.items(), strict=True):
        _specialists(axes, atlas[measure].mean("network"))
        axes.set_title(title)
    charts[0].invert_yaxis()
    top.legend(*charts[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(PROBES) + 1)
    top.suptitle(f"How many units paint one slot only? ({name_of_mean(atlas)})", wrap=True)
    _footprints(bottom, first(atlas))
    return figure


def _specialists(axes: Axes, percent: xr.DataArray) -> None:
    """Draw the share of specialists in each slot, beside the control's and the paper's."""
    places = np.arange(len(SLOTS))
    for probe, (label, colour, offset) in PROBES.items():
        bars = axes.barh(places + offset, percent.sel(probe=probe), 0.4, color=colour, label=label)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize="small")
    claimed = [SLOTS.index(slot) for slot in PAPERS_SHARES]
    axes.plot([*PAPERS_SHARES.values()], claimed, "D", color=PAPER, markerfacecolor="white", label="paper")
    axes.set(yticks=places, yticklabels=SLOTS, xlabel="specialists (%)")
    axes.margins(x=0.15)


def _footprints(figure: SubFigure, painter: xr.Dataset) -> None:
    """Show the largest footprints, each over its slots' names and their shares of its energy."""
    images = painter["footprint"].values[:SHOWN]
    grid = show_footprints(figure, images, painter["footprint_unit"].values, COLUMNS, "change in ink")
    middles = SIDE * (np.arange(len(SLOTS)) + 0.5)
    for axes, image in zip(grid.flat, images, strict=False):
        energies = np.square(np.hsplit(image, len(SLOTS))).sum(axis=(1, 2))
        labels = [f"{slot}\n{share:.0%}" for slot, share in zip(SLOTS, shares(energies), strict=True)]
        axes.set_xticks(middles, labels, fontsize="small")
        axes.tick_params(length=0, pad=2)
    figure.suptitle(f"What the strongest units paint ({name_of(painter)})", wrap=True)
