"""The look that all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.axes import Axes

SEQUENTIAL = "viridis"
DIVERGING = "RdBu_r"
PALETTE = tuple(sns.color_palette("colorblind").as_hex())
CONTROL = "0.55"  # the grey of every control and null
PAPER = "black"  # the paper's own values


@contextmanager
def paper_style() -> Iterator[None]:
    own: dict[Any, Any] = {
        "figure.constrained_layout.use": True,
        "figure.constrained_layout.w_pad": 0.06,
        "savefig.dpi": 150,
        "font.family": "DejaVu Sans",  # ships with matplotlib, so figures are the same everywhere
        "pdf.fonttype": 42,  # journals refuse Type 3 fonts
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "image.cmap": SEQUENTIAL,
    }
    with (
        sns.axes_style("ticks"),
        sns.plotting_context("paper"),
        sns.color_palette(PALETTE),
        mpl.rc_context(own),
    ):
        yield


def nothing_to_show(axes: Axes, why: str) -> None:
    """Say why a panel is empty."""
    axes.text(0.5, 0.5, why, ha="center", va="center", color="0.35", wrap=True, transform=axes.transAxes)
    axes.set_axis_off()
