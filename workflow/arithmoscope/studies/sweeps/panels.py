"""The panels that a sweep's figures are made of: curves, dots, and phase diagrams."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import product

import matplotlib as mpl
import numpy as np
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, LogNorm, Normalize
from matplotlib.ticker import LogLocator, NullFormatter
from matplotlib.typing import ColorType

from arithmoscope.report.room import text_height, text_width, width_up_to
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import PALETTE, SEQUENTIAL, escape_mathtext, nth_colour, wrap_name
from arithmoscope.studies.grid import varied_settings

COLOURS = mpl.colormaps[SEQUENTIAL].with_extremes(bad="0.9")
GREYS = mpl.colormaps["Greys"].with_extremes(bad=(0, 0, 0, 0))
GREY_SCALE = Normalize(-0.15, 1.7)  # on which a share is never white, nor too dark for black text


def words(name: Hashable) -> str:
    """The name of a setting or a variable, as a label in a figure."""
    return escape_mathtext(str(name).replace("_", " "))


def tick_labels(values: xr.DataArray) -> list[str]:
    """A setting's values, as labels in a figure."""
    return [
        f"{value:g}" if isinstance(value, float) else escape_mathtext(wrap_name(str(value)))
        for value in np.ravel(values).tolist()
    ]


def keep_labelled(sheet: Sheet, columns: Mapping[str, xr.DataArray | str]) -> None:
    """Keep some columns, after those that say which cell, seed or step each row is of."""
    arrays = {name: xr.DataArray(values) for name, values in columns.items()}
    table = {str(name): array[name] for array in arrays.values() for name in array.coords}
    table.pop("network", None)
    for name, array in arrays.items():  # a setting of a user's own loop may have any name
        table[f"{name}_shown" if name in table else name] = array
    sheet.keep(**dict(zip(table, xr.broadcast(*table.values()), strict=True)))


def phase_diagrams(
    sheet: Sheet,
    grid: xr.Dataset,
    colours: xr.DataArray,
    text: Callable[[xr.Dataset], str],
    scale: Normalize,
    label: str,
    greys: xr.DataArray | None = None,
) -> None:
    """Draw the first two varied settings as axes, with a facet for each combination of any others.

    `greys` are shares, for the cells that have no colour. They and `colours` are kept under their names.
    """
    y, x, *others = settings = varied_settings(grid)
    colours = colours.transpose(*settings)
    written = [text(grid.isel(at)) for at in _places(grid, settings)]
    texts = colours.copy(data=np.reshape(written, colours.shape))
    shown = {str(values.name): values for values in (colours, greys) if values is not None}
    keep_labelled(sheet, shown | {"text": texts.copy(data=np.char.replace(texts.values, "\n", ", "))})

    facets = _places(grid, others)
    margin = 0.3 + text_width(tick_labels(grid[y]))
    cell_width = 0.05 + text_width([*written, *tick_labels(grid[x])])
    narrowest = margin + grid.sizes[x] * cell_width
    most = grid.sizes[others[-1]] if len(others) > 1 else min(len(facets), 3)
    across = sheet.columns(most, narrowest)
    down = math.ceil(len(facets) / across)
    roomy = across * (margin + 0.2 + grid.sizes[x] * max(0.85, cell_width)) + 1.2
    width = width_up_to(roomy, sheet)
    cell_height = max(0.6 * width / roomy, 0.1 + text_height([*written, *tick_labels(grid[y])]))
    canvas = sheet.canvas((width, down * (0.7 + grid.sizes[y] * cell_height) + 0.5), narrowest)
    panels = canvas.subplots(down, across, squeeze=False)
    for axes in panels.flat[len(facets) :]:
        axes.set_axis_off()
    for axes, at in zip(panels.flat, facets, strict=False):
        _cells(axes, colours.isel(at), texts.isel(at), scale)
        if greys is not None and greys.isel(at).count():
            _paint(axes, greys.isel(at).transpose(y, x), GREY_SCALE, GREYS)
        axes.set_title(sheet.wrap(_describe(grid.isel(at), others), width / across - margin))
    if colours.notnull().any():
        is_beside = sheet.fits(roomy)
        length = down * (0.3 + grid.sizes[y] * cell_height) + 0.5 if is_beside else max(width - margin, 1)
        bar = canvas.colorbar(
            ScalarMappable(scale, COLOURS),
            ax=panels,
            label=sheet.wrap(label, length),
            location="right" if is_beside else "bottom",
            aspect=length / 0.12,
        )
        if isinstance(scale, LogNorm):
            plain_log_ticks(bar.long_axis, math.inf if is_beside else length)


def plain_log_ticks(axis: Axis, inches: float) -> None:
    """Label a logarithmic axis of steps with whole numbers, as many as there is room for along it."""
    low, high = axis.get_view_interval()
    labels = min(inches / (text_width([f"{high:,.0f}"]) + 0.05), 100)
    in_a_decade = labels / math.log10(high / low)
    if high < 200 * low and in_a_decade > 2:
        ticks = LogLocator(subs=(1, 2, 5) if in_a_decade > 3.3 else (1, 3), numticks=15)
    else:
        ticks = LogLocator(numticks=max(2, int(labels) + 1))
    axis.set(major_locator=ticks, major_formatter="{x:,.0f}", minor_formatter=NullFormatter())


def _cells(axes: Axes, colours: xr.DataArray, texts: xr.DataArray, scale: Normalize) -> None:
    """Draw one phase diagram, with its text in each cell."""
    y, x = colours.dims
    _paint(axes, colours, scale, COLOURS)
    for (row, column), value in np.ndenumerate(colours.values):
        ink = "white" if np.isfinite(value) and scale(value) < 0.55 else "black"
        axes.text(column, row, texts.item(row, column), ha="center", va="center", color=ink, size="small")
    axes.set_xticks(range(colours.sizes[x]), tick_labels(colours[x]))
    axes.set_yticks(range(colours.sizes[y]), tick_labels(colours[y]))
    axes.set(xlabel=words(x), ylabel=words(y))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _paint(axes: Axes, values: xr.DataArray, scale: Normalize, colours: Colormap) -> None:
    edges = (np.arange(size + 1) - 0.5 for size in values.shape[::-1])
    axes.pcolormesh(*edges, values, norm=scale, cmap=colours, edgecolors="white", linewidth=0.8)


def _places(grid: xr.Dataset, settings: Sequence[str]) -> list[dict[str, int]]:
    """List the indices of each combination of some settings."""
    places = product(*(range(grid.sizes[name]) for name in settings))
    return [dict(zip(settings, place, strict=True)) for place in places]


def cells_of(grid: xr.Dataset, settings: Sequence[str]) -> dict[str, xr.Dataset]:
    """Give the part of a sweep at each combination of some settings, under a label that names it."""
    cells = (grid.isel(at) for at in _places(grid, settings))
    return {_describe(cell, settings): cell for cell in cells}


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
        return [nth_colour(0)]
    values = grid[varied[0]]
    if values.dtype.kind in "iuf" or len(values) > len(PALETTE):
        return [*sns.color_palette(SEQUENTIAL, len(values))]
    return [*map(nth_colour, range(len(values)))]
