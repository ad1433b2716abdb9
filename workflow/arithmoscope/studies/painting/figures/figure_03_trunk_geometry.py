"""Figure 3, with an untrained trunk and a centred SVD beside it."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm

from arithmoscope.painting.data import task
from arithmoscope.report.sheet import Canvas, Sheet
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    WIDE,
    add_heading,
    colour_of,
    first,
    name_of,
    name_of_mean,
    split,
    wide_or_tall,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 3. Value lines and operator directions"
CAPTION = (
    "This shows the phased painter, where the paper's figure shows a joint one with one layer. "
    "The paper says that the trunk lays each operator's results along a line, and that changing the "
    "operator moves the trunk's output in only a few directions. (a) Each dot is the trunk's output for one "
    "of the 390 expressions, in the first two principal components. If the paper is right, each operator "
    "forms a streak along which the colour of the result changes steadily. ρ is the rank correlation of an "
    "operator's results with their places on the best line in this plane, averaged over several samples of "
    "handwriting. The control is an untrained trunk that reads the trained encoder. (b) Changing the "
    "operator while the digits stay the same moves the trunk's output. Each line shows how much of that "
    "movement lies in its leading singular directions, for one pair of operators. If the paper is right, "
    "the coloured lines pass through the black bars, which are its ranges. The paper does not subtract the "
    "mean movement first, so a constant offset counts as a direction. The controlled panel subtracts it."
)

EXPRESSIONS = task.expressions()
RESULT_BANDS = (-9, -3, 0, 1, 3, 6, 10, 15, 30, 81)  # most results are small, so the bands widen
PAIR_COLOURS = ("#332288", "#44aa99", "#117733", "#ddaa33", "#cc3311", "#aa4499")
SVDS = {"uncentred": "as published: uncentred", "centred": "controlled: centred"}
PAPERS_RANGES = {1: (44, 62), 3: (55, 78)}  # in percent, by the number of directions


def draw(geometry: xr.Dataset, sheet: Sheet) -> None:
    canvas = wide_or_tall(sheet, (10, 6.8), 8.7)
    top, bottom = split(canvas, (1.2, 1) if sheet.fits(WIDE) else (2.4, 1))
    _planes(sheet, top, first(geometry))
    _directions(sheet, bottom, geometry)


def _planes(sheet: Sheet, canvas: Canvas, painter: xr.Dataset) -> None:
    """Draw the trunk's first two principal components, by result and by operator, and the control's."""
    by_result, by_operator, untrained = canvas.subplots(1, 3) if sheet.fits(WIDE) else canvas.subplots(3)
    dots = by_result.scatter(
        *painter["plane"].sel(trunk="trained").T,
        c=task.result(*EXPRESSIONS.T),
        s=9,
        linewidths=0,
        cmap="turbo",
        norm=BoundaryNorm(RESULT_BANDS, 256),
    )
    canvas.colorbar(dots, by_result.inset_axes((1.05, 0, 0.05, 1)), label="result r", ticks=RESULT_BANDS)
    _name_axes(by_result, painter.sel(trunk="trained"), "by result")
    _operators(sheet, by_operator, painter.sel(trunk="trained"), "by operator")
    _operators(sheet, untrained, painter.sel(trunk="untrained"), "control: untrained")
    add_heading(sheet, canvas, f"(a) Trunk PCA ({name_of(painter)})")


def _operators(sheet: Sheet, axes: Axes, trunk: xr.Dataset, title: str) -> None:
    name = trunk["trunk"].item()
    for index, (op, sign) in enumerate(SIGN.items()):
        chosen = EXPRESSIONS[:, 1] == index
        rho = trunk["value_line"].sel(operator=op).item()
        across, up = trunk["plane"].values[chosen].T
        axes.scatter(across, up, color=colour_of(op), s=9, linewidths=0, label=f"{sign}  ρ = {rho:.2f}")
        a, _, b = EXPRESSIONS[chosen].T
        result = task.result(*EXPRESSIONS[chosen].T)
        sheet.keep(panel="plane", trunk=name, a=a, operator=op, b=b, result=result, pc_1=across, pc_2=up)
        sheet.keep(panel="value line", trunk=name, operator=op, rho=rho)
    sheet.keep(panel="variance", trunk=name, component=[1, 2], variance_share=trunk["plane_variance"])
    keys: dict[str, Any] = {"handlelength": 1, "handletextpad": 0.2, "markerscale": 1.6}
    if sheet.fits(WIDE):
        axes.legend(ncols=2, loc="upper center", bbox_to_anchor=(0.4, -0.24), columnspacing=0.6, **keys)
    else:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), borderpad=0, **keys)
    _name_axes(axes, trunk, title)


def _name_axes(axes: Axes, trunk: xr.Dataset, title: str) -> None:
    across, up = trunk["plane_variance"].values
    axes.set(title=title, xlabel=f"PC 1 ({across:.0%})", ylabel=f"PC 2 ({up:.0%})")
    axes.locator_params(nbins=3)


def _directions(sheet: Sheet, canvas: Canvas, geometry: xr.Dataset) -> None:
    """Draw how much of the difference between two operators lies in its leading directions."""
    held = 100 * geometry["direction_share"].mean("network").cumsum("direction")
    directions = held["direction"].values
    panels = canvas.subplots(1, len(SVDS), sharey=True)
    for axes, (svd, title) in zip(panels, SVDS.items(), strict=True):
        grey = axes.plot(directions, held.sel(svd=svd, trunk="untrained").T, color=CONTROL, lw=0.8, ls="--")
        grey[0].set_label("untrained")
        for pair, colour, marker in zip(held["pair"].values, PAIR_COLOURS, "os^vDP", strict=True):
            shares = held.sel(svd=svd, trunk="trained", pair=pair)
            axes.plot(directions, shares, color=colour, marker=marker, markersize=3.5, label=pair)
        axes.set(xlabel="singular directions", xticks=directions, ylim=(0, 100))
        axes.set_title(title if sheet.fits(WIDE) else title.replace(": ", ":\n"))
        for trunk in held["trunk"].values:
            sheet.keep(
                panel=title,
                trunk=trunk,
                pair=held["pair"].values[:, None],
                directions=directions,
                cumulative_percent=held.sel(svd=svd, trunk=trunk),
            )
    counts = np.array([*PAPERS_RANGES])
    low, high = np.transpose([*PAPERS_RANGES.values()])
    panels[0].vlines(counts - 0.15, low, high, color=PAPER, linewidth=2, label="paper")
    sheet.keep(panel=SVDS["uncentred"], directions=counts, paper_low=low, paper_high=high)
    panels[0].set_ylabel("cumulative share (%)")
    sheet.legend(*panels[0].get_legend_handles_labels())
    add_heading(sheet, canvas, f"(b) Operator differences ({name_of_mean(geometry)})")
