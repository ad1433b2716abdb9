"""Figure 8, with the null of random subsets that the paper leaves undone."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from arithmoscope.report.sheet import Canvas, Sheet, leftmost
from arithmoscope.report.style import CONTROL, DIVERGING, nothing_to_show
from arithmoscope.studies.painting.figures.drawing import (
    WIDE,
    add_heading,
    colour_of,
    first,
    heatmap,
    name_of,
    name_of_mean,
    outline_diagonal,
    split,
    wide_or_tall,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 8. Knock-outs, and their null"
CAPTION = (
    "An operator has a circuit of its own if its outlined cell is the darkest of its row, and its coloured "
    "line lies to the right of the grey bars. The tables, as published, show how the accuracy on each "
    "operator changes when the units tagged with one operator are edited. ROW sets all their weights to "
    "zero, SLOT only those that read the operator, and RANDOM all the weights of as many units, drawn once "
    "at random. The histograms are the control. An edit's specificity is how many more points the targeted "
    "operator loses than the others do on average (Eq. 8). The coloured line is that of the tagged units, "
    "the grey bars are those of random sets of as many units, and the dashed line is the random sets' 95th "
    "percentile. The histograms are measured on a smaller sample than the tables."
)


def draw(knockouts: xr.Dataset, sheet: Sheet) -> None:
    top, bottom = split(wide_or_tall(sheet, (10, 7), 8.8), (1, 1.2))
    _changes(sheet, top, knockouts)
    _nulls(sheet, bottom, first(knockouts))


def _changes(sheet: Sheet, canvas: Canvas, knockouts: xr.Dataset) -> None:
    """Draw a table for each intervention, of how each operator's accuracy changes."""
    mean = knockouts[["change", "tagged"]].mean("network")
    limit = max(1.0, float(abs(mean["change"].fillna(0)).max()))
    colours = DIVERGING.removesuffix("_r")
    rows = [f"{sign} ({mean['tagged'].sel(target=op).item():.0f})" for op, sign in SIGN.items()]
    panels = canvas.subplots(1, 3, gridspec_kw={"wspace": 0.08}) if sheet.fits(WIDE) else canvas.subplots(3)
    for axes, name in zip(panels, mean["intervention"].values, strict=True):
        change = mean["change"].sel(intervention=name).values
        heatmap(axes, change, rows, [*SIGN.values()], "+.1f", vmin=-limit, vmax=limit, cmap=colours)
        outline_diagonal(axes, change)
        axes.set(title=name, xlabel="operator evaluated", ylabel="target (units)")
        axes.label_outer()
        axes.tick_params(labelbottom=True)
        sheet.keep(
            panel="change in accuracy",
            intervention=name,
            target=mean["target"].values[:, None],
            tagged_units=mean["tagged"].values[:, None],
            operator=mean["operator"],
            accuracy_change=change,
        )
    add_heading(sheet, canvas, f"Change in accuracy, in points ({name_of_mean(knockouts)})")


def _nulls(sheet: Sheet, canvas: Canvas, painter: xr.Dataset) -> None:
    """Draw a histogram of the random subsets' specificity for each edit and operator."""
    edits = painter["edit"].values
    if sheet.fits(WIDE):
        grid = canvas.subplots(len(edits), len(SIGN))
    else:
        grid = canvas.subplots(len(SIGN), len(edits)).T
    for panels, edit in zip(grid, edits, strict=True):
        for axes, op in zip(panels, SIGN, strict=True):
            _null(sheet, axes, painter.sel(target=op, edit=edit, intervention=edit))
    for axes in leftmost(grid.ravel()):
        axes.set_ylabel("subsets")
    canvas.supxlabel("specificity (points)", fontsize="medium")
    add_heading(sheet, canvas, f"Against {int(painter['subsets']):,} random subsets ({name_of(painter)})")


def _null(sheet: Sheet, axes: Axes, knockout: xr.Dataset) -> None:
    op, edit = knockout["target"].item(), knockout["edit"].item()
    title = f"{edit} on {SIGN[op]}"
    if not knockout["tagged"]:
        axes.set_title(title)
        nothing_to_show(axes, "no tagged units")
        return
    draws = knockout["null_specificity"].dropna("draw").values
    observed, threshold, p = (knockout[name].item() for name in ("small_specificity", "threshold", "p_value"))
    counts, edges, _ = axes.hist(draws, bins=round(1.5 * np.sqrt(len(draws))), color=CONTROL)
    axes.axvline(threshold, color="0.2", linestyle="--", linewidth=0.8)
    axes.axvline(observed, color=colour_of(op), linewidth=2.5)
    axes.set_title(f"{title}: p = {p:.2g}")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    about = {"intervention": edit, "target": op}
    sheet.keep(panel="tagged units", **about, specificity=observed, null_95th_percentile=threshold, p=p)
    sheet.keep(panel="random subsets", **about, bin_from=edges[:-1], bin_to=edges[1:], subsets=counts)
