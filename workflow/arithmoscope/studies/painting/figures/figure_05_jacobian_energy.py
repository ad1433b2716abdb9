"""Figure 5, with every tag at every operating point."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.painting.data.task import SLOTS
from arithmoscope.studies.painting.figures.drawing import (
    COLOUR,
    first,
    heatmap,
    name_of,
    name_of_mean,
    outline_diagonal,
    show_footprints,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 5. Jacobian energy by slot"
CAPTION = (
    "See whether the units tagged × paint the tens because of their tag, or only because products are large. "
    "Top: the largest of the painting's derivatives by a unit, at the mean trunk vector. Bottom left: the "
    "tagged units' share of Jacobian energy in each slot (Eq. 4), each tag at its own operator's operating "
    "point, as published. Bottom right: the share in the tens slot for every tag at every point. The paper "
    "reports the outlined diagonal. If tags matter the rows differ, and if only the operating point does, "
    "the columns do."
)


def draw(atlas: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(9, 6.2))
    top, bottom = figure.subfigures(2, height_ratios=(1, 1.1), squeeze=False).flat
    painter = first(atlas)
    show_footprints(
        top,
        painter["derivative"].values,
        painter["derivative_unit"].values,
        4,
        r"$\partial\,$image$\,/\,\partial t_u$",
    )
    top.suptitle(f"Largest derivatives ({name_of(painter)})")

    mean = atlas[["energy", "energy_of_all"]].mean("network")
    published, controlled = bottom.subplots(1, 2)
    places = np.arange(len(SLOTS))
    for index, (op, sign) in enumerate(SIGN.items()):
        energy = mean["energy"].sel(tag=op, point=op)
        label = f"tagged {sign}" if energy.notnull().all() else f"{sign}: no tagged units"
        bars = published.bar(
            places + 0.21 * (index - 1.5), energy.fillna(0), 0.21, color=COLOUR[op], label=label
        )
        published.bar_label(
            bars, [f"{share:.0f}" if np.isfinite(share) else "" for share in energy.values], fontsize="small"
        )
    published.set(
        title="as published",
        xticks=places,
        xticklabels=SLOTS,
        xlabel="slot",
        ylabel="energy (%)",
        ylim=(0, 112),
    )
    published.legend(ncols=2, loc="upper left")

    tens = mean.sel(slot="tens")
    values = np.vstack([tens["energy"], tens["energy_of_all"]])
    rows = [*(f"tagged {sign}" for sign in SIGN.values()), "all units"]
    heatmap(controlled, values, rows, [*SIGN.values()], ".0f", vmin=0, vmax=100, cmap="Purples")
    outline_diagonal(controlled, values)
    controlled.set(title="controlled: energy in the tens slot (%)", xlabel="operating point")
    bottom.suptitle(f"Energy by slot ({name_of_mean(atlas)})")
    return figure
