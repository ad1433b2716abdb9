"""Figure 6, and the number of tags beside that of random rows."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.painting.data import task
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    RIGHT,
    TAG_NAMES,
    WIDE,
    WRONG,
    add_heading,
    colour_of,
    first,
    name_of,
    name_of_mean,
    show_pair,
    split,
    wide_or_tall,
    width_of,
    with_minus_sign,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 6. Prototype gallery"
CAPTION = (
    "This shows the phased painter, where the paper's figure shows a joint one with one layer. "
    "A unit's weights have one part for each of the three inputs, so they can be read as a sum. See whether "
    "the painter gets that sum right. Each strip shows the three images whose embeddings best match a "
    "unit's weights, and then what the painter paints for them. A red title marks a wrong answer. A unit is "
    "tagged with an operator if most of the embeddings nearest to the middle part of its weights are of "
    "that operator, and the units shown are those with the clearest majority. The chart counts the units "
    "with each tag, beside the count for random weights of the same lengths and the paper's count."
)

PAPERS_TAGS = (32, 14, 30, 47)
ROWS, COLUMNS = 8, 2


def draw(prototypes: xr.Dataset, sheet: Sheet) -> None:
    gallery, chart = split(wide_or_tall(sheet, (10, 5.4), 6.8), (2.1, 1), across=sheet.fits(WIDE))
    painter = first(prototypes)
    for tile, axes in enumerate(gallery.subplots(ROWS, COLUMNS, gridspec_kw={"wspace": 0.08}).flat):
        axes.set_axis_off()
        if tile < painter.sizes["tile"]:
            _tile(sheet, axes, painter.isel(tile=tile))
    tagged, units = int((painter["tag"] >= 0).sum()), painter.sizes["unit"]
    sheet.keep(panel="heading", tagged_units=tagged, units=units)
    add_heading(sheet, gallery, f"{tagged} of {units} units are tagged ({name_of(painter)})")
    _tag_counts(sheet, chart.subplots(), prototypes)
    add_heading(sheet, chart, f"Tags ({name_of_mean(prototypes)})")


def _tile(sheet: Sheet, axes: Axes, tile: xr.Dataset) -> None:
    unit = int(tile["tile_unit"])
    show_pair(sheet, axes, tile["tile_inputs"].values, tile["tile_painted"].values, unit=unit)
    tag = tile["tag"].values[unit]
    answer = int(tile["tile_answer"])
    a, symbol, b = tile["tile_symbols"].values
    undefined = symbol - task.DIGITS == task.DIVIDE and b == 0
    wrong = not undefined and answer != task.result(a, symbol - task.DIGITS, b)
    notes = ", untagged" if tag < 0 else ""
    expression = f"{a} {task.SYMBOLS[symbol]} {b}"
    if undefined:
        expression += " (undefined)"
    title = f"unit {unit}{notes}: {expression} → {with_minus_sign(answer)}"
    lines = sheet.wrap(title, width_of(axes.figure) / COLUMNS)
    axes.set_title(lines, fontsize="small", pad=2, color=WRONG if wrong else RIGHT)
    sheet.keep(
        panel="gallery", unit=unit, tag=TAG_NAMES[tag], expression=expression, answer=answer, wrong=wrong
    )


def _tag_counts(sheet: Sheet, axes: Axes, prototypes: xr.Dataset) -> None:
    """Draw how many units each operator tags, beside the control's counts and the paper's."""
    places = np.arange(len(SIGN))
    real, random = (
        [(prototypes[name] == op).sum("unit").mean().item() for op in places]
        for name in ("tag", "random_tag")
    )
    axes.bar(places - 0.2, real, 0.4, color=[*map(colour_of, SIGN)])
    axes.bar(places + 0.2, random, 0.4, color=CONTROL, label="random weights")
    axes.hlines(PAPERS_TAGS, places - 0.4, places, color=PAPER, label="paper, of 256")
    sheet.keep(
        panel="tags", tag=[*SIGN], tagged_units=real, tagged_at_random=random, tagged_in_paper=PAPERS_TAGS
    )
    axes.set(xticks=places, xticklabels=SIGN.values(), xlabel="tag", ylabel="units")
    axes.set_ylim(0, 1.2 * axes.get_ylim()[1])
    axes.legend(loc="upper left")
