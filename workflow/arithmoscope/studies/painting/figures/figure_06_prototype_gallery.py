"""Figure 6, and the number of tags beside that of random rows."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.painting.data import task
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    COLOUR,
    RIGHT,
    WRONG,
    first,
    name_of,
    name_of_mean,
    show_pair,
    with_minus_sign,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 6. Prototype gallery"
CAPTION = (
    "A unit's weights can be read as a sum: see whether the painting beside it is that sum's answer. Left: "
    "for the units with the purest operator tags, the library's images that best match the three slots of "
    "the unit's row, and what the model paints for them; red titles mark wrong answers. Right: how many "
    "units each operator tags, beside random rows of the same lengths and the paper's counts."
)

PAPERS_TAGS = (32, 14, 30, 47)


def draw(prototypes: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(10, 5.4))
    left, right = figure.subfigures(1, 2, width_ratios=(2.1, 1), squeeze=False).flat
    painter = first(prototypes)
    for tile, axes in enumerate(left.subplots(8, 2).flat):
        axes.set_axis_off()
        if tile < painter.sizes["tile"]:
            _tile(axes, painter.isel(tile=tile), painter["tag"].values)
    tagged = int((painter["tag"] >= 0).sum())
    left.suptitle(f"{tagged} of {painter.sizes['unit']} units are tagged ({name_of(painter)})")

    axes = right.subplots()
    places = np.arange(len(SIGN))
    real, random = (
        [(prototypes[name] == op).sum("unit").mean().item() for op in places]
        for name in ("tag", "random_tag")
    )
    axes.bar(places - 0.2, real, 0.4, color=[*COLOUR.values()])
    axes.bar(places + 0.2, random, 0.4, color=CONTROL, label="random rows")
    axes.hlines(PAPERS_TAGS, places - 0.4, places, color=PAPER, label="paper, of 256")
    axes.set(xticks=places, xticklabels=SIGN.values(), xlabel="tag", ylabel="units")
    axes.set_ylim(0, 1.15 * axes.get_ylim()[1])
    axes.legend(loc="upper left")
    right.suptitle(f"Tags ({name_of_mean(prototypes)})")
    return figure


def _tile(axes: Axes, tile: xr.Dataset, tags: np.ndarray) -> None:
    show_pair(axes, tile["tile_inputs"].values, tile["tile_painted"].values)
    unit = int(tile["tile_unit"])
    answer = int(tile["tile_answer"])
    a, symbol, b = tile["tile_symbols"].values
    undefined = symbol - task.DIGITS == task.DIVIDE and b == 0
    wrong = not undefined and answer != task.result(a, symbol - task.DIGITS, b)
    notes = ", untagged" if tags[unit] < 0 else ""
    expression = f"{a} {task.SYMBOLS[symbol]} {b}"
    if undefined:
        expression += " (undefined)"
    title = f"unit {unit}{notes}: {expression} → {with_minus_sign(answer)}"
    axes.set_title(title, fontsize="small", pad=2, color=WRONG if wrong else RIGHT)
