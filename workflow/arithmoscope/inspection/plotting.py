"""`plot`: any figure of a page, of one result or of several."""

from collections.abc import Mapping, Sequence
from typing import Any

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.errors import UserError
from arithmoscope.inspection.presentation import presenter
from arithmoscope.report.canvas import new_canvas, whole
from arithmoscope.report.export.layout import fit_to_width, parse_width
from arithmoscope.report.export.style import print_style
from arithmoscope.report.style import escape_mathtext, paper_style
from arithmoscope.validation import did_you_mean

Results = Mapping[str, xr.Dataset]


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
            return draw_named(named, name, ax)
    inches = parse_width(str(width))
    with print_style(None):
        return fit_to_width(lambda: draw_named(named, name), inches).figure


def figures_of(result: xr.Dataset) -> dict[str, Any]:
    """Give the functions that draw a result's page, by their figures' names."""
    return {draw.__name__: draw for draw in presenter(result, "figures").FIGURES}


def draw_named(results: Results, name: str, ax: Axes | None = None) -> Figure:
    first = next(iter(results.values()))
    module, figures = presenter(first, "figures"), figures_of(first)
    curves = getattr(module, "CURVES", {})
    if name in curves:
        return module.curve(results, name, ax)
    if name not in figures:
        raise UserError(f"This result has no figure {name!r}; {did_you_mean(name, [*figures, *curves])}")
    alone = [figures[name](result) for result in results.values()]
    if None in alone:
        raise UserError(f"{[*results][alone.index(None)]} has nothing for the figure {name} to show.")
    if len(results) == 1:
        return alone[0] if ax is None else figures[name](first, ax)
    widths, heights = zip(*(figure.get_size_inches() for figure in alone), strict=True)
    canvas = new_canvas(ax, (max(widths), sum(heights) + 0.3 * len(results)))
    parts = canvas.subfigures(len(results), height_ratios=heights, squeeze=False).flat
    for part, (title, result) in zip(parts, results.items(), strict=True):
        part.suptitle(escape_mathtext(title), fontweight="bold")
        figures[name](result, part.subplots())
    return whole(canvas)


def _by_name(results: Any) -> dict[str, xr.Dataset]:
    is_named = isinstance(results, Mapping) and not isinstance(results, xr.Dataset)
    listed = [*results.values()] if is_named else results if isinstance(results, list | tuple) else [results]
    if len({presenter(result, "figures") for result in listed}) != 1:
        raise UserError("Give one or more results of one kind, such as two runs of track.")
    names = [str(name) for name in results] if is_named else [result.attrs["source"] for result in listed]
    if len({*names}) < len(names):
        names = [f"{name} {number}" for number, name in enumerate(names, start=1)]
    return dict(zip(names, listed, strict=True))
