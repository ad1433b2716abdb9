"""The panels that a sweep's figures are made of: curves, dots, and phase diagrams."""

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import product

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from matplotlib.typing import ColorType

from arithmoscope.report.style import PALETTE, SEQUENTIAL, escape_mathtext, wrap_name
from arithmoscope.studies.grid import varied_settings

COLOURS = mpl.colormaps[SEQUENTIAL].with_extremes(bad="0.9")
GREYS = mpl.colormaps["Greys"].with_extremes(bad=(0, 0, 0, 0))
GREY_SCALE = Normalize(-0.15, 1.7)  # on which a share is never white, nor too dark for black text
CellText = Callable[[xr.Dataset], str]


def words(name: Hashable) -> str:
    """The name of a setting or a variable, as a label in a figure."""
    return escape_mathtext(str(name).replace("_", " "))


def tick_labels(values: xr.DataArray) -> list[str]:
    """A setting's values, as labels in a figure."""
    return [
        f"{value:g}" if isinstance(value, float) else escape_mathtext(wrap_name(str(value)))
        for value in np.ravel(values).tolist()
    ]


def phase_diagrams(
    grid: xr.Dataset,
    colours: xr.DataArray,
    text: CellText,
    scale: Normalize,
    label: str,
    greys: xr.DataArray | None = None,
) -> Figure:
    """Draw the first two varied settings as axes, with a facet for each combination of any others.

    `greys` are shares, for the cells that have no colour.
    """
    y, x, *others = varied_settings(grid)
    places = product(*(range(grid.sizes[name]) for name in others))
    facets = [dict(zip(others, place, strict=True)) for place in places]
    columns = grid.sizes[others[-1]] if len(others) > 1 else min(len(facets), 3)
    rows = math.ceil(len(facets) / columns)
    width = columns * (0.8 + 0.85 * grid.sizes[x]) + 1.2
    height = rows * (0.7 + 0.6 * grid.sizes[y]) + 0.5
    figure, panels = plt.subplots(rows, columns, figsize=(width, height), squeeze=False)
    for axes in panels.flat[len(facets) :]:
        axes.set_axis_off()
    for axes, at in zip(panels.flat, facets, strict=False):
        _cells(axes, grid.isel(at), colours.isel(at).transpose(y, x), text, scale)
        if greys is not None and greys.isel(at).count():
            _paint(axes, greys.isel(at).transpose(y, x), GREY_SCALE, GREYS).set_label(words(greys.name))
        axes.set_title(_describe(grid.isel(at), others))
    if colours.notnull().any():
        bar = figure.colorbar(ScalarMappable(scale, COLOURS), ax=panels, label=label)
        if isinstance(scale, LogNorm):
            plain_log_ticks(bar.ax.yaxis)
    return figure


def plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis of steps with whole numbers, and with fewer where it spans many decades."""
    low, high = axis.get_view_interval()
    ticks = LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,))
    axis.set(major_locator=ticks, major_formatter="{x:,.0f}", minor_formatter=NullFormatter())


def _cells(axes: Axes, grid: xr.Dataset, colours: xr.DataArray, text: CellText, scale: Normalize) -> None:
    """Draw one phase diagram, with its text in each cell."""
    y, x = colours.dims
    _paint(axes, colours, scale, COLOURS)
    for (row, column), value in np.ndenumerate(colours.values):
        ink = "white" if np.isfinite(value) and scale(value) < 0.55 else "black"
        cell = grid.isel({y: row, x: column})
        axes.text(column, row, text(cell), ha="center", va="center", color=ink, size="small")
    axes.set_xticks(range(colours.sizes[x]), tick_labels(colours[x]))
    axes.set_yticks(range(colours.sizes[y]), tick_labels(colours[y]))
    axes.set(xlabel=words(x), ylabel=words(y))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _paint(axes: Axes, values: xr.DataArray, scale: Normalize, colours: Colormap) -> QuadMesh:
    edges = (np.arange(size + 1) - 0.5 for size in values.shape[::-1])
    return axes.pcolormesh(*edges, values, norm=scale, cmap=colours, edgecolors="white", linewidth=0.8)


def cells_of(grid: xr.Dataset, settings: Sequence[str]) -> dict[str, xr.Dataset]:
    """Give the part of a sweep at each combination of some settings, under a label that names it."""
    cells = {}
    for place in product(*(range(grid.sizes[name]) for name in settings)):
        cell = grid.isel(dict(zip(settings, place, strict=True)))
        cells[_describe(cell, settings)] = cell
    return cells


def _describe(cell: xr.Dataset, settings: Sequence[str]) -> str:
    return ", ".join(f"{words(name)} {tick_labels(cell[name])[0]}" for name in settings)


def along_one_setting(grid: xr.Dataset) -> tuple[str, dict[str, xr.Dataset]]:
    """The varied setting's name, and the cell at each of its values. With none, there is one cell."""
    varied = varied_settings(grid)
    if not varied:
        return "", {"": grid}
    cells = (grid.isel({varied[0]: index}) for index in range(grid.sizes[varied[0]]))
    return words(varied[0]), dict(zip(tick_labels(grid[varied[0]]), cells, strict=True))


def cell_colours(grid: xr.Dataset) -> list[ColorType]:
    """A colour for each value of the first varied setting: in order if they are numbers, and else apart."""
    varied = varied_settings(grid)
    if not varied:
        return [PALETTE[0]]
    values = grid[varied[0]]
    if values.dtype.kind in "iuf" or len(values) > len(PALETTE):
        return [*sns.color_palette(SEQUENTIAL, len(values))]
    return [*PALETTE[: len(values)]]
