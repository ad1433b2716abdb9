"""Figure 4, and the share of specialists beside that of random directions."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.painting.data.task import SLOTS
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
    "Look for units that paint in one slot only, and for more of them than among random directions. Left: "
    "DECODE(α e_u) − DECODE(0) for the units with the largest footprints; red adds ink and blue removes it. "
    "Right: how many units have most of their footprint's energy in one slot, beside random directions of "
    "the same length. The decoder never sees t = 0 in training, so a footprint also shows that baseline "
    "fading."
)


def draw(atlas: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(10, 4.6))
    left, right = figure.subfigures(1, 2, width_ratios=(2.6, 1), squeeze=False).flat
    painter = first(atlas)
    show_footprints(left, painter["footprint"].values, painter["footprint_unit"].values, 4, "change in ink")
    left.suptitle(f"Largest footprints ({name_of(painter)})")

    axes = right.subplots()
    places = np.arange(len(SLOTS))
    share = atlas["specialists"].mean("network")
    for probe, offset, colour, label in (
        ("units", -0.2, TRAINED, "units"),
        ("random", 0.2, CONTROL, "random directions"),
    ):
        bars = axes.bar(places + offset, share.sel(probe=probe), 0.4, color=colour, label=label)
        axes.bar_label(bars, fmt="%.0f")
    axes.hlines([25, 30], [0.6, 1.6], [1, 2], color=PAPER, label="paper")
    axes.set(xticks=places, xticklabels=SLOTS, xlabel="slot", ylabel="specialists (%)")
    axes.set_ylim(0, 1.3 * axes.get_ylim()[1])
    axes.legend(loc="upper left")
    right.suptitle(f"Specialists\n({name_of_mean(atlas)})")
    return figure
