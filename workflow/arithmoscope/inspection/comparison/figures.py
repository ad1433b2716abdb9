"""The figure of a comparison."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from arithmoscope.inspection.comparison.profile import MEASURES
from arithmoscope.inspection.comparison.summary import groups_of
from arithmoscope.report.canvas import new_canvas, whole
from arithmoscope.report.style import PALETTE

COLUMNS = 3


def profiles(comparison: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    solving = comparison.value.where(comparison.solves)
    known = [name for name in MEASURES if solving.sel(measure=name).count()]
    if not known:
        return None
    groups = groups_of(comparison.assign(value=solving))
    rows = -(-len(known) // COLUMNS)
    size = (8, rows * (0.75 + 0.25 * len(groups)))
    figure = new_canvas(ax, size)
    panels = figure.subplots(rows, COLUMNS, sharey=True, squeeze=False)
    for axes in panels.flat[len(known) :]:
        axes.remove()
    for axes, name in zip(panels.flat, known, strict=False):
        for at, group in enumerate(groups.values()):
            values = group.value.sel(measure=name)
            apart = np.linspace(-0.3, 0.3, values.size + 2)[1:-1]
            axes.plot(values, at + apart, "o", color=PALETTE[at % len(PALETTE)], alpha=0.7, clip_on=False)
        is_share = MEASURES[name].spec.endswith("%")
        highest = max(1, 1.05 * float(solving.sel(measure=name).max()))
        axes.set(
            xlabel=MEASURES[name].title, xlim=(0, 1 if is_share else highest), ylim=(len(groups) - 0.4, -0.6)
        )
        axes.set_yticks(range(len(groups)), [*groups], parse_math=False)
        if is_share:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
    return whole(figure)


FIGURES = {
    profiles: (
        "The networks side by side",
        "Each dot is a network that solves its task. No measure depends on which frequencies a seed drew, so "
        "groups that use one algorithm overlap in every panel.",
    )
}
