"""The figure of a comparison."""

import math

import numpy as np
import xarray as xr
from matplotlib.ticker import PercentFormatter

from arithmoscope.inspection.comparison.profile import MEASURES
from arithmoscope.inspection.comparison.summary import groups_of
from arithmoscope.report.room import text_height, text_width, width_up_to
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nth_colour, wrap_name

COLUMNS = 3
NARROWEST = 1.05  # inches, of a panel


def profiles(comparison: xr.Dataset, sheet: Sheet) -> None:
    solving = comparison.value.where(comparison.solves)
    known = [name for name in MEASURES if solving.sel(measure=name).count()]
    if not known:
        return
    groups = groups_of(comparison.assign(value=solving))
    names = [wrap_name(name, 30 if sheet.fits(5) else 14) for name in groups]
    width = width_up_to(8, sheet)
    room = width - text_width(names) - 0.1
    across = int(np.clip(room / NARROWEST, 1, COLUMNS))
    rows = math.ceil(len(known) / across)
    height = rows * (0.7 + len(groups) * (text_height(names) + 0.1))
    canvas = sheet.canvas((width, height), narrowest=text_width(names) + NARROWEST)
    panels = canvas.subplots(rows, across, sharey=True, squeeze=False)
    for axes in panels.flat[len(known) :]:
        axes.remove()
    for axes, name in zip(panels.flat, known, strict=False):
        measure = MEASURES[name]
        for at, (group, networks) in enumerate(groups.items()):
            values = networks.value.sel(measure=name)
            apart = np.linspace(-0.3, 0.3, values.size + 2)[1:-1]
            axes.plot(values, at + apart, "o", color=nth_colour(at), alpha=0.7, clip_on=False)
            sheet.keep(measure=measure.title, group=group, network=np.arange(values.size), value=values)
        is_share = measure.spec.endswith("%")
        highest = max(1, 1.05 * float(solving.sel(measure=name).max()))
        axes.set(
            xlabel=sheet.wrap(measure.title, room / across),
            xlim=(0, 1 if is_share else highest),
            ylim=(len(groups) - 0.4, -0.6),
        )
        axes.set_yticks(range(len(groups)), names, parse_math=False)
        axes.locator_params(axis="x", nbins=int(np.clip(2.2 * room / across, 2, 4)))
        if is_share:
            axes.xaxis.set_major_formatter(PercentFormatter(1))


FIGURES = {
    profiles: (
        "The networks side by side",
        "Each dot is a network that solves its task. No measure depends on which frequencies a seed drew, so "
        "groups that use one algorithm overlap in every panel.",
    )
}
