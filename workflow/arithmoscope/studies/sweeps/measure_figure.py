"""The figure of a user's own analysis across a sweep, if their file draws none."""

import numpy as np
import xarray as xr
from matplotlib.colors import Normalize

from arithmoscope.claims.estimate import over_networks
from arithmoscope.report.room import text_height, text_width, width_up_to
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import escape_mathtext, nothing_to_show, nth_colour
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.panels import along_one_setting, keep_labelled, phase_diagrams

TITLE = "$name"


def caption_for(dataset: xr.Dataset) -> str:
    marks = "Dots are seeds, and a bar is the mean's 95% interval."
    if len(varied_settings(dataset)) > 1:
        marks = "Each cell has the mean over its seeds."
    return f"The first number that this analysis gives for each network that did not diverge. {marks}"


def draw(dataset: xr.Dataset, sheet: Sheet) -> None:
    """Draw the first variable that has a single number for each network."""
    numbers = [
        variable
        for variable in dataset.data_vars.values()
        if variable.dtype.kind in "iuf" and variable.dims == dataset.diverged.dims
    ]
    if not numbers:
        why = "It gives no single number for a network. Define draw(dataset) to show it."
        nothing_to_show(sheet.axes((6, 1)), why)
        return
    name = str(numbers[0].name)
    label = escape_mathtext(str(numbers[0].attrs["long_name"]))
    if len(varied_settings(dataset)) > 1:
        _draw_diagrams(dataset, name, label, sheet)
    else:
        _draw_dots(dataset, name, label, sheet)


def _draw_diagrams(dataset: xr.Dataset, name: str, label: str, sheet: Sheet) -> None:
    means = dataset[name].mean("seed").rename(f"mean_{name}")

    def text(cell: xr.Dataset) -> str:
        if cell.diverged.all():
            return "diverged"
        return f"{float(cell[name].mean()):.3g}".replace("nan", "–")

    phase_diagrams(sheet, dataset, means, text, Normalize(float(means.min()), float(means.max())), label)


def _draw_dots(dataset: xr.Dataset, name: str, label: str, sheet: Sheet) -> None:
    setting, cells = along_one_setting(dataset)
    width = width_up_to(4, sheet)
    room = ((sheet.width or width) - 0.8) / (len(cells) + 0.2)
    is_upright = text_width(cells) > room - 0.03
    height = 0.75 * width + (text_width(cells) if is_upright else 0)
    axes = sheet.axes((width, height))
    sheet.is_cramped = is_upright and text_height(cells) > room
    for at, cell in enumerate(cells.values()):
        mean = over_networks(cell[name])
        low, high = np.array([mean.low, mean.high], float)
        axes.plot(np.full(cell.sizes["seed"], at), cell[name], "o", color=nth_colour(0), alpha=0.7)
        axes.plot([at, at], [low, high], color=nth_colour(0))
        interval = {f"mean_{name}_low": xr.DataArray(low), f"mean_{name}_high": xr.DataArray(high)}
        keep_labelled(sheet, {name: cell[name], **interval})
    axes.set_xticks(range(len(cells)), [*cells], rotation=90 if is_upright else 0)
    axes.set(xlabel=setting, ylabel=sheet.wrap(label, 0.75 * width - 0.5), xlim=(-0.6, len(cells) - 0.4))
