"""A sheet of painted answers, right and wrong."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.figure import Figure, SubFigure

from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.painting.figures.drawing import (
    RIGHT,
    WRONG,
    first,
    name_of,
    show_pair,
    with_minus_sign,
)
from arithmoscope.studies.painting.selection import headline_painters

TITLE = "Painted answers, right and wrong"
CAPTION = (
    "See what the painter makes of a sum, and how its mistakes look. Each strip shows the three input images "
    "and what the network paints for them. They are the first right and the first wrong answers of the test "
    "sample, so none was chosen for its looks."
)


def draw(performance: xr.Dataset) -> Figure:
    painters = [first(networks) for networks in headline_painters(performance).values()]
    figure = plt.figure(figsize=(10, 3.9 * max(1, len(painters))))
    if not painters:
        nothing_to_show(figure.subplots(), "This run has no joint or phased painter.")
        return figure
    for sheet, painter in zip(figure.subfigures(len(painters), squeeze=False).flat, painters, strict=True):
        accuracy = painter["accuracy"].sel(measure="answer").item()
        sheet.suptitle(f"{name_of(painter)}: {accuracy:.2f}% right")
        examples = painter.isel(example=painter["result"].notnull().values)
        is_right = examples["answer"] == examples["result"]
        for half, right in zip(sheet.subfigures(1, 2, wspace=0.05), (True, False), strict=True):
            _strips(half, examples.isel(example=np.flatnonzero(is_right == right)), right)
    return figure


def _strips(figure: SubFigure, examples: xr.Dataset, right: bool) -> None:
    figure.suptitle("right" if right else "wrong", color=RIGHT if right else WRONG)
    for index, axes in enumerate(figure.subplots(6, 2).flat):
        axes.set_axis_off()
        if index < examples.sizes["example"]:
            example = examples.isel(example=index)
            show_pair(axes, example["inputs"].values, example["painted"].values)
            answer, result = (with_minus_sign(example[name].item()) for name in ("answer", "result"))
            axes.set_title(
                answer if right else f"{answer}, not {result}", fontsize="small", pad=2, loc="right"
            )
