"""Figure 4: how many units paint one slot only, and what the strongest paint."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.measures.spectra import shares
from arithmoscope.painting.data.task import SIDE, SLOTS
from arithmoscope.report.sheet import Canvas, Sheet
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    TRAINED,
    WIDE,
    add_heading,
    first,
    name_of,
    name_of_mean,
    show_footprints,
    split,
    wide_or_tall,
)

TITLE = "Figure 4. Decoder unit atlas"
CAPTION = (
    "This shows the phased painter, where the paper's figure shows a joint one with one layer. "
    "The paper says that many units each paint one slot of the answer: its sign, tens or units. If so, the "
    "dark bars reach the diamonds and pass the grey bars. A unit's footprint is what the decoder paints "
    "when that unit alone is on, less what it paints when every unit is off. A unit is a specialist if one "
    "slot holds 70% of its footprint's energy, which is the sum of its squared pixels, unless the settings "
    "give another share. The decoder is never trained with every unit off, and may then paint a faint grey "
    "background. Turning any unit on removes some of that background, which shows as blue in every slot and "
    "can hide a specialist. The second chart therefore counts only the ink that a unit adds, which is red. "
    "Under each of the largest footprints is the share of its energy in each slot."
)
MEASURES = {"specialists": "whole footprint", "ink_specialists": "added ink only"}
PROBES = {"units": ("our units", TRAINED, -0.2), "random": ("random directions", CONTROL, 0.2)}
PAPERS_SHARES = {"tens": 25, "units": 30}
SHOWN = 8


def draw(atlas: xr.Dataset, sheet: Sheet) -> None:
    canvas = wide_or_tall(sheet, (7.5, 5.2), 6.6)
    top, bottom = split(canvas, (1, 1.05) if sheet.fits(WIDE) else (1, 1.5))
    charts = top.subplots(1, len(MEASURES), sharex=True, sharey=True)
    for axes, (measure, title) in zip(charts, MEASURES.items(), strict=True):
        _specialists(sheet, axes, atlas[measure].mean("network"), title)
    charts[0].invert_yaxis()
    handles, labels = charts[0].get_legend_handles_labels()
    top.legend(
        handles, labels, loc="outside lower center", ncols=len(labels), columnspacing=1, handlelength=1
    )
    add_heading(sheet, top, f"How many units paint one slot only? ({name_of_mean(atlas)})")
    _footprints(sheet, bottom, first(atlas))


def _specialists(sheet: Sheet, axes: Axes, percent: xr.DataArray, title: str) -> None:
    """Draw the share of specialists in each slot, beside the control's and the paper's."""
    places = np.arange(len(SLOTS))
    for probe, (label, colour, offset) in PROBES.items():
        bars = axes.barh(places + offset, percent.sel(probe=probe), 0.4, color=colour, label=label)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize="small")
        sheet.keep(panel=title, source=label, slot=SLOTS, specialists_percent=percent.sel(probe=probe))
    claimed = [SLOTS.index(slot) for slot in PAPERS_SHARES]
    axes.plot([*PAPERS_SHARES.values()], claimed, "D", color=PAPER, markerfacecolor="white", label="paper")
    sheet.keep(
        panel=title, source="paper", slot=[*PAPERS_SHARES], specialists_percent=[*PAPERS_SHARES.values()]
    )
    axes.set(title=title, yticks=places, yticklabels=SLOTS, xlabel="specialists (%)")
    axes.margins(x=0.15 if sheet.fits(WIDE) else 0.3)


def _footprints(sheet: Sheet, canvas: Canvas, painter: xr.Dataset) -> None:
    """Show the largest footprints, each over its slots' names and their shares of its energy."""
    images = painter["footprint"].values[:SHOWN]
    units = painter["footprint_unit"].values
    grid = show_footprints(sheet, canvas, images, units, 4 if sheet.fits(WIDE) else 2, "change in ink")
    middles = SIDE * (np.arange(len(SLOTS)) + 0.5)
    for axes, image, unit in zip(grid.flat, images, units, strict=False):
        energy = shares(np.square(np.hsplit(image, len(SLOTS))).sum(axis=(1, 2)))
        labels = [f"{slot}\n{share:.0%}" for slot, share in zip(SLOTS, energy, strict=True)]
        axes.set_xticks(middles, labels, fontsize="small")
        axes.tick_params(length=0, pad=2)
        sheet.keep(panel="energy by slot", unit=unit, slot=SLOTS, energy_percent=100 * energy)
    add_heading(sheet, canvas, f"What the strongest units paint ({name_of(painter)})")
