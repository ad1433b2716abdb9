"""Figure 5, with every tag at every operating point."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.painting.data.task import SLOTS
from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.painting.figures.drawing import (
    WIDE,
    add_heading,
    colour_of,
    first,
    heatmap,
    name_of,
    name_of_mean,
    outline_diagonal,
    show_footprints,
    split,
    wide_or_tall,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 5. Jacobian energy by slot"
CAPTION = (
    "See whether the units tagged × paint the tens because of their tag, or only because products are "
    "large. A unit is tagged with an operator if its weights resemble the encoder's embeddings of that "
    "operator. The pictures show how the painting changes as one unit's activity rises from the trunk's "
    "mean output, for the units that change it most. The energy of such a derivative is the sum of its "
    "squared pixels (Eq. 4). The bars show how it is shared among the slots of the answer. As in the paper, "
    "each tag's derivatives are taken at its own operator's operating point, which is the trunk's mean "
    "output for that operator. The table gives the tens slot's share for every tag at every operating "
    "point, of which the paper reports only the outlined cells. If the tags matter, the rows differ. If "
    "only the operating point matters, the columns differ."
)


def draw(atlas: xr.Dataset, sheet: Sheet) -> None:
    is_wide = sheet.fits(WIDE)
    top, bottom = split(wide_or_tall(sheet, (9, 6.2), 6.8), (1, 1.2) if is_wide else (1, 2))
    painter = first(atlas)
    derivatives, units = painter["derivative"].values, painter["derivative_unit"].values
    show_footprints(sheet, top, derivatives, units, 4 if is_wide else 3, "derivative of the ink")
    add_heading(sheet, top, f"Largest derivatives ({name_of(painter)})")

    mean = atlas[["energy", "energy_of_all"]].mean("network")
    published, controlled = bottom.subplots(1, 2) if is_wide else bottom.subplots(2, height_ratios=(1.5, 1))
    _at_own_points(sheet, published, mean)
    _at_every_point(sheet, controlled, mean.sel(slot="tens"))
    add_heading(sheet, bottom, f"Energy by slot ({name_of_mean(atlas)})")


def _at_own_points(sheet: Sheet, axes: Axes, mean: xr.Dataset) -> None:
    """Draw each tag's energy in each slot, at its own operator's operating point."""
    places = np.arange(len(SLOTS))
    for index, (op, sign) in enumerate(SIGN.items()):
        energy = mean["energy"].sel(tag=op, point=op)
        label = f"tagged {sign}" if energy.notnull().all() else f"{sign}: no tagged units"
        bars = axes.bar(
            places + 0.21 * (index - 1.5), energy.fillna(0), 0.21, color=colour_of(op), label=label
        )
        shares = [f"{share:.0f}" if np.isfinite(share) else "" for share in energy.values]
        axes.bar_label(bars, shares, fontsize="small")
        sheet.keep(panel="as published", tag=op, operating_point=op, slot=SLOTS, energy_percent=energy)
    axes.set(title="as published", xticks=places, xticklabels=SLOTS, xlabel="slot")
    axes.set(ylabel="energy (%)", ylim=(0, 140), yticks=range(0, 101, 25))
    axes.legend(
        ncols=2, loc="upper left", borderpad=0, columnspacing=0.8, handlelength=0.8, handletextpad=0.4
    )


def _at_every_point(sheet: Sheet, axes: Axes, tens: xr.Dataset) -> None:
    """Draw the tens slot's energy for every tag at every operating point."""
    values = np.vstack([tens["energy"], tens["energy_of_all"]])
    rows = [*(f"tagged {sign}" for sign in SIGN.values()), "all units"]
    heatmap(axes, values, rows, [*SIGN.values()], ".0f", vmin=0, vmax=100, cmap="Purples")
    outline_diagonal(axes, values)
    axes.set(title="controlled: energy in the tens (%)", xlabel="operating point")
    tags = np.array([*SIGN, "all units"])[:, None]
    sheet.keep(panel="controlled", tag=tags, operating_point=[*SIGN], slot="tens", energy_percent=values)
