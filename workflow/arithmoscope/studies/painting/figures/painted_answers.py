"""A sheet of painted answers, right and wrong."""

import numpy as np
import xarray as xr

from arithmoscope.report.sheet import Canvas, Sheet
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.painting.figures.drawing import (
    RIGHT,
    WIDE,
    WRONG,
    add_heading,
    first,
    name_of,
    show_pair,
    split,
    wide_or_tall,
    with_minus_sign,
)
from arithmoscope.studies.painting.selection import headline_painters

TITLE = "Painted answers, right and wrong"
CAPTION = (
    "See what the painter makes of a sum, and how its mistakes look. Each strip shows the three input "
    "images and what the network paints for them, under the number that the painting is read as. They are "
    "the first right and the first wrong answers of the test sample, so none was chosen for its looks."
)


def draw(performance: xr.Dataset, sheet: Sheet) -> None:
    painters = [first(networks) for networks in headline_painters(performance).values()]
    if not painters:
        nothing_to_show(sheet.axes((6, 1)), "This run has no joint or phased painter.")
        return
    canvas = wide_or_tall(sheet, (10, 3.9 * len(painters)), 3.9 * len(painters))
    for part, painter in zip(split(canvas, [1] * len(painters)), painters, strict=True):
        accuracy = painter["accuracy"].sel(measure="answer").item()
        add_heading(sheet, part, f"{name_of(painter)}: {accuracy:.2f}% right")
        sheet.keep(panel="heading", network=painter["network"], accuracy=accuracy)
        examples = painter.isel(example=painter["result"].notnull().values)
        examples = examples.assign_coords(example=np.arange(examples.sizes["example"]))
        is_right = examples["answer"] == examples["result"]
        for half, right in zip(split(part, (1, 1), across=sheet.fits(WIDE)), (True, False), strict=True):
            _strips(sheet, half, examples.isel(example=np.flatnonzero(is_right == right)), right)


def _strips(sheet: Sheet, canvas: Canvas, examples: xr.Dataset, right: bool) -> None:
    heading = "right" if right else "wrong"
    canvas.suptitle(heading, color=RIGHT if right else WRONG)
    rows, columns = (6, 2) if sheet.fits(WIDE) else (4, 3)
    grid = canvas.subplots(rows, columns, gridspec_kw={"wspace": 0.08})
    for index, axes in enumerate(grid.flat):
        axes.set_axis_off()
        if index < examples.sizes["example"]:
            example = examples.isel(example=index)
            about = {name: example[name].item() for name in ("network", "example")}
            show_pair(sheet, axes, example["inputs"].values, example["painted"].values, **about)
            sheet.keep(panel=heading, **about, answer=example["answer"], result=example["result"])
            answer, result = (with_minus_sign(example[name].item()) for name in ("answer", "result"))
            axes.set_title(
                answer if right else f"{answer}, not {result}", fontsize="small", pad=2, loc="right"
            )
