"""`plot`: any figure of a page, of one result or of several."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.errors import UserError
from arithmoscope.inspection.page import Draw
from arithmoscope.inspection.presentation import presenter
from arithmoscope.report.export.files import draw_for_print
from arithmoscope.report.export.style import print_style
from arithmoscope.report.export.width import parse_width
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import escape_mathtext, paper_style
from arithmoscope.validation import did_you_mean

Results = Mapping[str, xr.Dataset]
HEADING = 0.3  # inches, for a result's name over its figure


class NothingToShow(UserError):
    """A result lacks what a figure would show."""

    def __init__(self, result: str, figure: str) -> None:
        super().__init__(f"{result} has nothing for the figure {figure} to show.")


def plot(
    results: xr.Dataset | Results | Sequence[xr.Dataset],
    name: str,
    ax: Axes | None = None,
    *,
    width: str | float | None = None,
) -> Figure:
    """Draw a figure by its name (docs/python.md), and return the Matplotlib figure that holds it.

    Args:
        results: What `inspect`, `track`, `compare` or `numbers` returned, or several of one kind in a list
            or by their names. Runs share the axes of one curve, and other figures lie one under another.
        name: The figure, such as `accuracy`. A wrong name is answered with those that there are.
        ax: Your own axes. A figure of several panels takes their place.
        width: Such as `3.25in` or `8.5cm`, for a new figure in the sizes of print.
    """
    named = _by_name(results)
    if ax is not None and width is not None:
        raise UserError("Give either ax or width, since your axes already have a size.")
    if width is None:
        with paper_style():
            draw_named(named, name, sheet := Sheet(ax=ax))
            return sheet.figure
    with print_style(None):
        return draw_for_print(partial(draw_named, named, name), Sheet(parse_width(str(width))))


def figures_of(result: xr.Dataset) -> dict[str, Draw]:
    """Give the functions that draw a result's page, by their figures' names."""
    return {draw.__name__: draw for draw in presenter(result, "figures").FIGURES}


def draw_named(results: Results, name: str, sheet: Sheet) -> None:
    title, first = next(iter(results.items()))
    module, figures = presenter(first, "figures"), figures_of(first)
    curves = getattr(module, "CURVES", {})
    if name in curves:
        module.curve(results, name, sheet)
    elif name not in figures:
        raise UserError(f"This result has no figure {name!r}; {did_you_mean(name, [*figures, *curves])}")
    elif len(results) == 1:
        _draw_one(figures[name], title, first, sheet)
    else:
        _one_under_another(figures[name], results, sheet)


def _draw_one(draw: Draw, title: str, result: xr.Dataset, sheet: Sheet) -> None:
    draw(result, sheet)
    if sheet.is_blank:
        raise NothingToShow(title, draw.__name__)


def _one_under_another(draw: Draw, results: Results, sheet: Sheet) -> None:
    """Draw each result in a band of the sheet, and then give the bands the room that they asked for."""
    canvas = sheet.canvas((1, 1))
    places = canvas.add_gridspec(len(results))
    parts = []
    for index, (title, result) in enumerate(results.items()):
        band = canvas.add_subfigure(places[index])
        band.suptitle(escape_mathtext(title), fontweight="bold")
        part = Sheet(ax=band.subplots())
        part.width = sheet.width
        _draw_one(draw, title, result, part)
        shown = pd.DataFrame(part.rows())
        sheet.keep(result=title, **{str(column): cells for column, cells in shown.items()})
        parts.append(part)
    heights = [part.height_for(*part.wanted) + HEADING for part in parts]
    places.set_height_ratios(heights)
    sheet.wanted = sheet.width or max(part.wanted[0] for part in parts), sum(heights)
    sheet.is_cramped = any(part.is_cramped for part in parts)
    if isinstance(canvas, Figure):  # and not the place of a user's axes
        canvas.set_size_inches(sheet.wanted)


def _by_name(results: Any) -> dict[str, xr.Dataset]:
    is_named = isinstance(results, Mapping) and not isinstance(results, xr.Dataset)
    listed = [*results.values()] if is_named else results if isinstance(results, list | tuple) else [results]
    if len({presenter(result, "figures") for result in listed}) != 1:
        raise UserError("Give one or more results of one kind, such as two runs of track.")
    names = [str(name) for name in results] if is_named else [result.attrs["source"] for result in listed]
    if len({*names}) < len(names):
        names = [f"{name} {number}" for number, name in enumerate(names, start=1)]
    return dict(zip(names, listed, strict=True))
