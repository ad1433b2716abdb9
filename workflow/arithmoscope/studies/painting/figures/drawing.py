"""What the painting study's figures share."""

import math
from collections.abc import Sequence

import numpy as np
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from arithmoscope.painting.data.task import OPERATOR_NAMES, OPERATORS, SIDE, SLOTS
from arithmoscope.report.sheet import Canvas, Sheet, Size
from arithmoscope.report.style import DIVERGING, nth_colour

TRAINED = "#3f3d7a"  # a measurement that belongs to no one operator

RIGHT, WRONG = "0.15", "#b2182b"

# In inches: a paper's column, the least width for panels side by side, and the least for a stack of them.
COLUMN, WIDE, NARROWEST = 3.25, 5.5, 3.0
TAG_NAMES = np.array([*OPERATOR_NAMES, "none"])  # by a unit's tag, which is −1 if it has none
NAME_ROOM = 0.065  # the share of an axis of units that a tag's name takes


def colour_of(operator: str) -> str:
    """Give the colour that stands for an operator in every figure."""
    return nth_colour((0, 1, 2, 4)[OPERATOR_NAMES.index(operator)])


def wide_or_tall(sheet: Sheet, size: Size, height_in_column: float, needs: float = WIDE) -> Canvas:
    """Give room of this size if the sheet has the width that it needs, and else room to stack the panels."""
    return sheet.canvas(size if sheet.fits(needs) else (COLUMN, height_in_column), NARROWEST)


def split(canvas: Canvas, ratios: Sequence[float], *, across: bool = False) -> list[Canvas]:
    """Divide a canvas into parts, from top to bottom or else from left to right."""
    if across:
        return [*canvas.subfigures(1, len(ratios), width_ratios=ratios, wspace=0.04, squeeze=False).flat]
    return [*canvas.subfigures(len(ratios), height_ratios=ratios, hspace=0.02, squeeze=False).flat]


def width_of(canvas: Canvas) -> float:
    """Measure a canvas, in inches."""
    return canvas.bbox.width / canvas.dpi


def add_heading(sheet: Sheet, canvas: Canvas, text: str) -> None:
    """Put a title over a canvas, in lines that fit it. A long one breaks before its brackets."""
    inches = width_of(canvas)
    if "\n" in sheet.wrap(text, inches):
        text = text.replace(" (", "\n(")
    canvas.suptitle(sheet.wrap(text, inches))


def first(dataset: xr.Dataset) -> xr.Dataset:
    """The network that a figure of one network shows."""
    return dataset.isel(network=0)


def name_of(network: xr.Dataset) -> str:
    """The name of one network, for a panel's title."""
    return f"{_kind(network)} painter, seed {network['seed'].item()}"


def name_of_mean(dataset: xr.Dataset) -> str:
    """What a panel that averages over the networks shows."""
    count = dataset.sizes["network"]
    if count == 1:
        return name_of(first(dataset))
    return f"mean of {count} {_kind(first(dataset))} painters"


def _kind(network: xr.Dataset) -> str:
    is_one_layer = network["architecture"].item() == "v3_one_layer"
    return "one-layer joint" if is_one_layer else network["population"].item()


def with_minus_sign(number: float) -> str:
    """A whole number as text, with − in place of a hyphen."""
    return f"{number:.0f}".replace("-", "−")


def show_pair(sheet: Sheet, axes: Axes, inputs: np.ndarray, painted: np.ndarray, **about: str | int) -> None:
    """Draw three input images on the scale 0–255 and, after a gap, the painting on the scale 0–1."""
    strip = np.hstack([inputs / 255, np.ones((SIDE, 4)), painted])
    axes.imshow(strip, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
    axes.set_axis_off()
    sheet.keep_picture(inputs, panel="inputs", **about)
    sheet.keep_picture(painted, panel="painting", **about)


def show_footprints(
    sheet: Sheet, canvas: Canvas, images: np.ndarray, units: np.ndarray, columns: int, label: str
) -> np.ndarray:
    """Draw signed images of the answer's three slots on one colour scale, and return their grid of axes."""
    limit = float(np.quantile(abs(images), 0.999)) or 1.0
    grid = canvas.subplots(math.ceil(len(images) / columns), columns, squeeze=False)
    for axes in grid.flat[len(images) :]:
        axes.set_axis_off()
    for axes, image, unit in zip(grid.flat, images, units, strict=False):
        shown = axes.imshow(image, cmap=DIVERGING, vmin=-limit, vmax=limit, interpolation="nearest")
        sheet.keep_picture(image, panel=label, unit=unit)
        axes.set(xticks=[], yticks=[])
        axes.set_title(f"unit {unit}", fontsize="small", pad=2)
        axes.spines[:].set(visible=True, color="0.75", linewidth=0.5)
        for slot in range(1, len(SLOTS)):
            axes.axvline(slot * SIDE - 0.5, color="0.75", linewidth=0.5)
    canvas.colorbar(shown, ax=grid, label=label, shrink=0.85, pad=0.015, extend="both")
    return grid


def heatmap(
    axes: Axes, values: np.ndarray, rows: list[str], columns: list[str], form: str, **style: object
) -> None:
    """A small annotated matrix. A row of NaN stands for an operator that has no tagged units."""
    sns.heatmap(
        values,
        ax=axes,
        annot=True,
        fmt=form,
        xticklabels=columns,
        yticklabels=rows,
        linewidths=1,
        cbar=False,
        **style,
    )
    axes.tick_params(length=0, labelrotation=0)
    for row in np.flatnonzero(np.isnan(values).all(axis=1)):
        axes.text(len(columns) / 2, row + 0.5, "no tagged units", ha="center", va="center", color="0.35")


def outline_diagonal(axes: Axes, values: np.ndarray) -> None:
    """Frame the cells on a `heatmap`'s diagonal that hold a number."""
    for index in np.flatnonzero(np.isfinite(np.diag(values))).tolist():
        axes.add_patch(
            Rectangle((index, index), 1, 1, fill=False, edgecolor="black", linewidth=1.2, clip_on=False)
        )


def tag_order(tags: np.ndarray, *then: np.ndarray) -> tuple[np.ndarray, list[float], list[str]]:
    """Sort units by tag, untagged last, and `then` by other keys. Give each tag's middle and name too.

    Neighbouring tags that have too few units to be named apart are named together.
    """
    names = [*OPERATORS, "none"]
    places = tags % len(names)
    order = np.lexsort((*then[::-1], places))
    present = np.unique(places)
    middles = np.array([np.flatnonzero(places[order] == tag).mean() for tag in present])
    gaps = np.flatnonzero(np.diff(middles) >= NAME_ROOM * len(tags)) + 1
    ticks = [float(group.mean()) for group in np.split(middles, gaps)]
    return order, ticks, ["".join(names[tag] for tag in group) for group in np.split(present, gaps)]
