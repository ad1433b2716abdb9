"""Figure 10: how often steering turns one operator into another, as published and controlled."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL
from arithmoscope.studies.painting.figures.drawing import (
    TRAINED,
    add_heading,
    name_of_mean,
    wide_or_tall,
    width_of,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 10. Steering"
MARGIN = 5  # points by which a push must pass its controls to be drawn dark
CAPTION = (
    "Steering adds a vector to the trunk's output that pushes it from one operator towards another, so that "
    "7 + 2 should be painted as 5 when + is pushed to −. The curves follow that push as its strength λ "
    "grows. The bars show every push at its best strength. A bar is dark if it beats both controls by "
    f"{MARGIN} points: a push in a random direction, and always painting the new operator's commonest "
    "answer. As published, the push is found and scored on the same images, and λ has a fixed range. The "
    "controlled version scores it on other handwriting, and leaves out the digits for which both operators "
    "give the same answer. It also scales λ's range to the distance between the two operators' mean "
    "outputs, which differs from one painter to another."
)
CONTROLS = {"random_rate": ("o", "a random push"), "constant_rate": ("D", "commonest answer")}
PALE = "#c9c8e3"  # a push that does little better than a control


def draw(flips: xr.Dataset, sheet: Sheet) -> None:
    mean = flips.mean("network")
    canvas = wide_or_tall(sheet, (7.5, 6), 5.8)
    grid = canvas.subplots(2, mean.sizes["version"], height_ratios=(1, 2.2), sharey="row")
    panel_width = width_of(canvas) / mean.sizes["version"] - 0.4
    for (top, bottom), version in zip(grid.T, mean["version"].values, strict=True):
        pairs = mean.sel(version=version)
        example = pairs.isel(pair=0)
        _sweep(sheet, top, example)
        top.set_title(f"{version.replace('_', ' ').capitalize()}\nOne push: {_name(example)}")
        _rates(sheet, bottom, pairs.sortby("target"), panel_width)
    grid[0, 0].set_ylabel("answers (%)")
    grid[1, 0].invert_yaxis()
    lines = [*grid[0, 0].lines, *grid[1, 0].lines]
    sheet.legend(lines, [line.get_label() for line in lines])
    add_heading(sheet, canvas, f"Does a push change the operator? ({name_of_mean(flips)})")


def _name(pair: xr.Dataset) -> str:
    return f"{SIGN[pair['source'].item()]} to {SIGN[pair['target'].item()]}"


def _sweep(sheet: Sheet, axes: Axes, pair: xr.Dataset) -> None:
    """Draw the old operator's answer giving way to the new one's."""
    pair = pair.dropna("point", subset=["strength"])
    axes.plot(pair["strength"], pair["kept"], ":", color=CONTROL, label="old answer")
    axes.plot(pair["strength"], pair["flipped"], color=TRAINED, linewidth=2, label="new answer")
    axes.set(xlabel="strength λ", ylim=(0, 100))
    sheet.keep(
        panel="one push",
        version=pair["version"],
        push=_name(pair),
        strength=pair["strength"],
        old_answer_percent=pair["kept"],
        new_answer_percent=pair["flipped"],
    )


def _rates(sheet: Sheet, axes: Axes, pairs: xr.Dataset, inches: float) -> None:
    """Draw a bar for each pair of operators, with a mark for each control, in a panel of so many inches."""
    places = np.arange(pairs.sizes["pair"])
    names = [_name(pairs.isel(pair=place)) for place in places]
    best_control = np.maximum(pairs["random_rate"].values, pairs["constant_rate"].values)
    works = pairs["rate"].values >= best_control + MARGIN
    axes.barh(places, pairs["rate"], 0.7, color=np.where(works, TRAINED, PALE))
    for control, (marker, label) in CONTROLS.items():
        axes.plot(pairs[control], places, marker, color="black", markerfacecolor="white", label=label)
    axes.set_yticks(places, names)
    axes.set(xlim=(0, 100), xlabel=sheet.wrap("new operator's answers (%)", inches))
    axes.set_title(sheet.wrap(f"{works.sum()} of {len(works)} pass both controls", inches))
    sheet.keep(
        panel="every push",
        version=pairs["version"],
        push=names,
        new_answer_percent=pairs["rate"],
        random_push_percent=pairs["random_rate"],
        commonest_answer_percent=pairs["constant_rate"],
        passes_both_controls=works,
    )
