"""Boxes and arrows, for Figures 1 and 2."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyBboxPatch

from arithmoscope.report.style import nth_colour

Point = tuple[float, float]


def part_colour(part: str) -> str:
    """Give the colour of one of a painter's parts. The heads share one."""
    return {"encoder": nth_colour(9), "trunk": "#6a5acd", "decoder": nth_colour(5)}.get(part, "#8c2d4a")


def box(axes: Axes, centre: Point, size: Point, text: str, colour: str, *, dashed: bool = False) -> None:
    """Draw a rounded box with `text` in it: tinted, or white if it is dashed."""
    corner = (centre[0] - size[0] / 2, centre[1] - size[1] / 2)
    fill = "white" if dashed else to_rgba(colour, 0.25)
    line = "--" if dashed else "-"
    axes.add_patch(
        FancyBboxPatch(corner, *size, "round,pad=0,rounding_size=0.1", fc=fill, ec=colour, ls=line, lw=1.2)
    )
    axes.text(*centre, text, ha="center", va="center", fontsize="small", color=colour if dashed else "black")


def arrow(axes: Axes, start: Point, end: Point, colour: str = "0.2") -> None:
    axes.annotate(
        "", end, start, arrowprops={"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0}
    )
