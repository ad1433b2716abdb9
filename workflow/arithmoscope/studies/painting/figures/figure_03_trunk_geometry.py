"""Figure 3, with an untrained trunk and a centred SVD beside it."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure

from arithmoscope.painting.data import task
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import COLOUR, first, name_of, name_of_mean
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 3. Value lines and operator directions"
CAPTION = (
    "In (a), the paper expects a streak for each operator, along which the colour of the result changes "
    "steadily. In (b), it expects the coloured lines to pass through the black bars. (a) The trunk vectors "
    "of one grid of 390 expressions in their first two principal components, by result and by operator, and "
    "the same for an untrained trunk on the trained encoder. ρ is how well a line in the plane orders each "
    "operator's results, averaged over the grids. (b) The share of the differences between two operators "
    "that lies in their leading singular directions. The paper's SVD is uncentred, so a constant offset "
    "counts as a direction. Grey is the untrained trunk, and black bars are the paper's ranges."
)

EXPRESSIONS = task.expressions()
RESULT_BANDS = (-9, -3, 0, 1, 3, 6, 10, 15, 30, 81)  # most results are small, so the bands widen
PAIR_COLOURS = ("#332288", "#44aa99", "#117733", "#ddaa33", "#cc3311", "#aa4499")


def draw(geometry: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(10, 6.6))
    top, bottom = figure.subfigures(2, height_ratios=(1.1, 1), squeeze=False).flat
    painter = first(geometry)
    by_result, by_operator, untrained = top.subplots(1, 3)
    dots = by_result.scatter(
        *painter["plane"].sel(trunk="trained").T,
        c=task.result(*EXPRESSIONS.T),
        s=9,
        linewidths=0,
        cmap="turbo",
        norm=BoundaryNorm(RESULT_BANDS, 256),
    )
    top.colorbar(dots, ax=by_result, label="result r", ticks=RESULT_BANDS)
    _name_axes(by_result, painter.sel(trunk="trained"), "by result")
    _operators(by_operator, painter.sel(trunk="trained"), "by operator")
    _operators(untrained, painter.sel(trunk="untrained"), "control: untrained trunk")
    top.suptitle(f"(a) Trunk PCA ({name_of(painter)})")

    held = 100 * geometry["direction_share"].mean("network").cumsum("direction")
    panels = bottom.subplots(1, 2, sharey=True)
    for axes, svd, title in zip(
        panels, ("uncentred", "centred"), ("as published: uncentred", "controlled: centred"), strict=True
    ):
        grey = axes.plot(
            held["direction"], held.sel(svd=svd, trunk="untrained").T, color=CONTROL, lw=0.8, ls="--"
        )
        grey[0].set_label("untrained trunk")
        for pair, colour, marker in zip(held["pair"].values, PAIR_COLOURS, "os^vDP", strict=True):
            shares = held.sel(svd=svd, trunk="trained", pair=pair)
            axes.plot(held["direction"], shares, color=colour, marker=marker, markersize=3.5, label=pair)
        axes.set(title=title, xlabel="singular directions", xticks=held["direction"], ylim=(0, 100))
    panels[0].vlines([0.85, 2.85], [44, 55], [62, 78], color=PAPER, linewidth=2, label="paper")
    panels[0].set_ylabel("cumulative share of the differences (%)")
    panels[0].legend(ncols=3, loc="lower right")
    bottom.suptitle(f"(b) Operator differences ({name_of_mean(geometry)})")
    return figure


def _operators(axes: Axes, trunk: xr.Dataset, title: str) -> None:
    for index, (op, sign) in enumerate(SIGN.items()):
        label = f"{sign}  ρ = {trunk['value_line'].sel(operator=op).item():.2f}"
        across, up = trunk["plane"].values[EXPRESSIONS[:, 1] == index].T
        axes.scatter(across, up, color=COLOUR[op], s=9, linewidths=0, label=label)
    axes.legend(ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.2), handletextpad=0, markerscale=1.6)
    _name_axes(axes, trunk, title)


def _name_axes(axes: Axes, trunk: xr.Dataset, title: str) -> None:
    across, up = trunk["plane_variance"].values
    axes.set(title=title, xlabel=f"PC 1 ({across:.0%})", ylabel=f"PC 2 ({up:.0%})")
    axes.locator_params(nbins=4)
