"""The room that text takes, for figures whose labels are a user's own and may have any length."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from arithmoscope.report.export.style import SMALLEST
from arithmoscope.report.sheet import Sheet

HINTING = 1.05  # how much wider letters may be as pixels than as outlines


def width_up_to(inches: float, sheet: Sheet) -> float:
    """Give a width that the sheet has room for. A figure that asks for it keeps the height that it asks."""
    return min(inches, sheet.width or inches)


def text_width(texts: Iterable[str]) -> float:
    """Give the inches of the longest line, at the size of a tick's label."""
    font = FontProperties(size=_points())
    lines = {line for text in texts for line in text.splitlines() if line}
    widths = (text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines)
    return HINTING * max(widths, default=0) / 72


def text_height(texts: Iterable[str]) -> float:
    """Give the inches of the text that has most lines, at the size of a tick's label."""
    return max((text.count("\n") + 1 for text in texts), default=0) * 1.25 * _points() / 72


def legend_above(axes: Axes, handles: Sequence[Artist], inches: float) -> None:
    """Put a legend over one panel, in the fewest rows that are at most so wide."""
    widths = np.array([text_width([str(handle.get_label())]) for handle in handles]) + 3.8 * _points() / 72
    fitting = [
        count
        for count in range(1, len(handles) + 1)
        if sum(column.max() for column in np.array_split(widths, count)) <= inches
    ]
    rows = np.ceil(len(handles) / max(fitting, default=1))
    axes.legend(
        handles=handles,
        ncols=int(np.ceil(len(handles) / rows)),
        loc="lower left",
        bbox_to_anchor=(0, 1),
        borderaxespad=0,
        columnspacing=1,
        handletextpad=0.5,
        labelspacing=0.3,
    )


def _points() -> float:
    return max(SMALLEST, FontProperties(size=rcParams["xtick.labelsize"]).get_size_in_points())
