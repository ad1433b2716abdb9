"""Fitting a figure to a width, at which its text keeps its size and its panels must give way."""

import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.text import Text

from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.report.export.style import enlarge_small_text
from arithmoscope.report.style import has_mathtext

INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72.27}  # TeX's points, as \columnwidth has
NARROWEST, WIDEST = 1, 50
# In the order in which they are tried: the most columns of panels, and how many times taller than usual.
ARRANGEMENTS = ((math.inf, 1), (2, 1), (2, 1.4), (1, 1), (1, 1.4), (math.inf, 1.4), (math.inf, 2))
PAGE = 9  # inches, past which no figure is made taller
PANEL = 1.45  # inches. A panel that was drawn wider than this is moved to another row sooner than squeezed.
TOUCHING = 0.03  # inches, by which two texts' boxes may meet, since letters do not fill them


class Fitted(NamedTuple):
    """A figure at its new width. `clashes` counts texts that overlap or are cut off."""

    figure: Figure
    clashes: float


def parse_width(text: str) -> float:
    """Read a width such as `8.5cm`, and return it in inches."""
    match = re.fullmatch(r"\s*(\d*[.,]?\d+)\s*(in|cm|mm|pt|)\s*", text.lower())
    inches = float(match[1].replace(",", ".")) * INCHES[match[2] or "in"] if match else 0
    if not NARROWEST <= inches <= WIDEST:
        raise UserError(
            f"{option('width')} must be from {NARROWEST} to {WIDEST} inches, such as 3.25in, 8.5cm, "
            f"85mm or 234pt, and it is {text!r}."
        )
    return inches


def fit_to_width(draw: Callable[[], Figure], width: float | None) -> Fitted:
    """The first arrangement in which no text clashes, or else the one in which the least does."""
    best = None
    for columns, taller in ARRANGEMENTS:
        figure = draw()
        plt.close(figure)
        _resize(figure, width or figure.get_figwidth(), columns, taller)
        fitted = Fitted(figure, count_clashes(figure))
        if best is None or fitted.clashes < best.clashes:
            best = fitted
        if not best.clashes:
            break
    assert best is not None
    return best


def count_clashes(figure: Figure) -> float:
    """Count the texts that overlap or are cut off. It is infinite if the panels have no room left at all."""
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        figure.draw_without_rendering()
    if any("collapsed" in str(warning.message) for warning in raised):
        return math.inf
    extents = [text.get_window_extent().extents for text in _shown_texts(figure)]
    boxes = np.array(extents).reshape(-1, 4) / figure.dpi
    low, high = boxes[:, :2], boxes[:, 2:]
    shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
    outside = (low < -TOUCHING) | (high > figure.get_size_inches() + TOUCHING)
    return int(np.triu((shared > TOUCHING).all(axis=-1), 1).sum() + outside.any(axis=1).sum())


def _resize(figure: Figure, width: float, most_columns: float, taller: float) -> None:
    """Give a figure its new width, with its panels in at most so many columns and its text wrapped."""
    old_width, old_height = figure.get_size_inches()
    panels = [axes for axes in figure.axes if axes.get_subplotspec() and axes.get_label() != "<colorbar>"]
    grids = {axes.get_gridspec() for axes in panels}
    columns = max((grid.ncols for grid in grids if grid), default=1)
    scale = width / old_width
    rows = 1.0
    can_move = len(grids) == 1 and not figure.subfigs and old_width / columns > PANEL
    fewer = int(min(most_columns, columns))
    if can_move and fewer < columns:
        rows = _rearrange(figure, panels, fewer)
        scale = scale * columns / fewer
        columns = fewer
    # Text does not shrink, so a narrow figure needs more than its share of height.
    height = old_height * rows * taller * min(scale, 1) ** 0.6 * max(scale, 1) ** 0.3
    figure.set_size_inches(width, min(height, max(PAGE, old_height * width / old_width)))
    enlarge_small_text(figure)
    for axes in figure.axes:
        for text in (axes.title, axes.xaxis.label):
            _wrap(text, width / columns - 0.3)
        grid = axes.get_gridspec()
        grid_rows = grid.nrows if grid and axes in panels else 1
        _wrap(axes.yaxis.label, figure.get_figheight() / grid_rows - 0.3)
    parts: list[Figure | SubFigure] = [figure, *figure.subfigs]
    for part in parts:
        for text in part.texts:
            _wrap(text, part.bbox.width / figure.dpi)
        for legend in [*part.legends]:
            _narrow_legend(part, legend)


def _narrow_legend(part: Figure | SubFigure, legend: Legend) -> None:
    """Make a legend again in fewer columns, if it is wider than its figure."""
    handles: list[Any] = legend.legend_handles
    labels = [text.get_text() for text in legend.texts]
    title = legend.get_title().get_text()
    for columns in range(min(len(labels), 6), 0, -1):
        if legend.get_window_extent().width <= part.bbox.width:
            return
        legend.remove()
        legend = part.legend(
            handles, labels, title=title, ncols=columns, loc="outside lower center", columnspacing=1
        )
        enlarge_small_text(legend)


def _rearrange(figure: Figure, panels: list[Axes], columns: int) -> float:
    """Put the panels in so many columns, in reading order.

    It returns how many times as many rows that takes.
    """
    shown = [axes for axes in panels if axes.axison or axes.has_data() or axes.texts or axes.get_legend()]
    specs: dict[Axes, Any] = {axes: axes.get_subplotspec() for axes in panels}
    places = sorted({specs[axes].num1 for axes in shown})  # twins share one
    grid = figure.add_gridspec(math.ceil(len(places) / columns), columns)
    for axes in panels:
        if axes not in shown:
            axes.remove()
            continue
        axes.set_subplotspec(grid[places.index(specs[axes].num1)])
        for axis, side in ((axes.xaxis, "labelbottom"), (axes.yaxis, "labelleft")):
            if axis.get_label_position() in ("bottom", "left"):  # a shared axis had left these to a neighbour
                axis.set_tick_params("major", False, **{side: True})
    return grid.nrows / specs[panels[0]].get_gridspec().nrows


def _wrap(text: Text, inches: float) -> None:
    """Break a text into lines of about so many inches. Mathematics is left whole."""
    if has_mathtext(text.get_text()):
        return
    letters = max(10, int(inches * 72 / (0.55 * float(text.get_fontsize()))))
    lines = text.get_text().splitlines()
    text.set_text("\n".join(textwrap.fill(line, letters, break_long_words=False) for line in lines))


def _shown_texts(figure: Figure) -> Iterator[Text]:
    """The texts that are drawn, and whose boxes can be compared.

    A slanted text's box says little of where its letters are, nor does that of one in three dimensions.
    """
    hidden: set[Any] = set()
    for axis in figure.findobj(Axis):
        low, high = sorted(axis.get_view_interval())
        drawn = axis.axes.axison and axis.get_visible() and axis.axes.name != "3d"
        within = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
        shown = [axis.label, *(label for tick in within for label in (tick.label1, tick.label2))]
        hidden |= set(axis.findobj(Text)).difference(shown if drawn else ())
    return (
        text
        for text in dict.fromkeys(figure.findobj(Text))
        if text not in hidden
        and text.get_visible()
        and text.get_text().strip()
        and not text.get_rotation() % 90
    )
