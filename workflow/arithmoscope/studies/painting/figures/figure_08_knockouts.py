"""Figure 8, with the null of random subsets that the paper leaves undone."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arithmoscope.report.style import CONTROL, DIVERGING, nothing_to_show
from arithmoscope.studies.painting.figures.drawing import (
    COLOUR,
    first,
    heatmap,
    name_of,
    name_of_mean,
    outline_diagonal,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 8. Knock-outs, and their null"
CAPTION = (
    "An operator has a circuit of its own if its outlined cell is the darkest of its row, and its coloured "
    "line lies to the right of the grey bars. Top, as published: the change in OCR accuracy on each operator "
    "when one operator's units are edited; the outlined diagonal is the target, and RANDOM is a single draw. "
    "Bottom, controlled: the specificity (Eq. 8) of the tagged units, in colour, against that of random "
    "subsets of the same size under the same edit, in grey, all on one smaller sample. The dashed line is "
    "the null's 95th percentile."
)


def draw(knockouts: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(10, 7))
    top, bottom = figure.subfigures(2, height_ratios=(1, 1.2), squeeze=False).flat
    mean = knockouts[["change", "tagged"]].mean("network")
    limit = max(1.0, float(abs(mean["change"].fillna(0)).max()))
    rows = [f"{sign} ({mean['tagged'].sel(target=op).item():.0f})" for op, sign in SIGN.items()]
    panels = top.subplots(1, 3)
    for axes, name in zip(panels, mean["intervention"].values, strict=True):
        change = mean["change"].sel(intervention=name).values
        heatmap(
            axes,
            change,
            rows,
            [*SIGN.values()],
            "+.1f",
            vmin=-limit,
            vmax=limit,
            cmap=DIVERGING.removesuffix("_r"),
        )
        outline_diagonal(axes, change)
        axes.set(title=name, xlabel="operator evaluated")
    panels[0].set_ylabel("operator targeted (units)")
    top.suptitle(f"ΔOCR in points ({name_of_mean(knockouts)})")

    painter = first(knockouts)
    grid = bottom.subplots(2, len(SIGN))
    for row, edit in zip(grid, painter["edit"].values, strict=True):
        for axes, op in zip(row, SIGN, strict=True):
            _null(axes, painter.sel(target=op, edit=edit, intervention=edit))
        row[0].set_ylabel("subsets")
    bottom.supxlabel("specificity (points)", fontsize="medium")
    bottom.suptitle(f"Against {int(painter['subsets']):,} random subsets ({name_of(painter)})")
    return figure


def _null(axes: Axes, knockout: xr.Dataset) -> None:
    op = knockout["target"].item()
    title = f"{knockout['edit'].item()} on {SIGN[op]}"
    if not knockout["tagged"]:
        axes.set_title(title)
        nothing_to_show(axes, "no tagged units")
        return
    draws = knockout["null_specificity"].dropna("draw").values
    axes.hist(draws, bins=round(1.5 * np.sqrt(len(draws))), color=CONTROL)
    axes.axvline(knockout["threshold"].item(), color="0.2", linestyle="--", linewidth=0.8)
    axes.axvline(knockout["small_specificity"].item(), color=COLOUR[op], linewidth=2.5)
    axes.set_title(f"{title}: p = {knockout['p_value'].item():.2g}")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
