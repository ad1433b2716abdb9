"""Figure 9, with centred cosines and sets of four digits beside it."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, DIVERGING, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    TRAINED,
    WIDE,
    add_heading,
    colour_of,
    first,
    heatmap,
    name_of,
    wide_or_tall,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 9. The operators in the encoder"
CAPTION = (
    "The paper expects the encoder's embeddings of the four operators to lie in one plane, with − and ÷ "
    "nearly the same. The first two panels are as published. They show the embeddings of the four clean "
    "symbols in their first two principal components, with distorted copies as faint clouds, and the cosine "
    "of each pair. The last two are controls. Any four points have at least 67% of their variance in a "
    "plane, so the operators' share is compared with that of every set of four digits. An offset that all "
    "embeddings share raises every cosine, so the cosines are given again after the four operators' mean is "
    "subtracted."
)

PAPERS_VARIANCE = 95


def draw(prototypes: xr.Dataset, sheet: Sheet) -> None:
    painter = first(prototypes)
    canvas = wide_or_tall(sheet, (8, 6.4), 7.6)
    if sheet.fits(WIDE):
        panels = canvas.subplots(2, 2, gridspec_kw={"hspace": 0.05})
    else:
        panels = canvas.subplots(4, height_ratios=(1.7, 1, 1.4, 1), gridspec_kw={"hspace": 0.08})
    plane, raw, digits, centred = panels.flat
    _plane(sheet, plane, painter)
    _cosines(sheet, raw, painter["cosine"].sel(centre="none").values, "cosine")
    _sets_of_four(sheet, digits, painter)
    _cosines(
        sheet, centred, painter["cosine"].sel(centre="operators").values, "controlled: cosine after centring"
    )
    add_heading(sheet, canvas, name_of(painter))


def _plane(sheet: Sheet, axes: Axes, painter: xr.Dataset) -> None:
    """Draw each operator's clean glyph, among its augmented ones, in the plane of the four."""
    for op, sign in SIGN.items():
        cloud = painter["cloud_plane"].sel(operator=op).values
        x, y = painter["glyph_plane"].sel(operator=op).values
        axes.scatter(cloud[:, 0], cloud[:, 1], color=colour_of(op), s=10, alpha=0.3, linewidths=0)
        axes.scatter(x, y, color=colour_of(op), s=170, edgecolors="white", zorder=3)
        axes.text(x, y, sign, ha="center", va="center_baseline", color="white", weight="bold", size="large")
        sheet.keep(panel="plane", operator=op, glyph="clean", pc_1=x, pc_2=y)
        sheet.keep(panel="plane", operator=op, glyph="augmented", pc_1=cloud[:, 0], pc_2=cloud[:, 1])
    across, up = painter["glyph_variance"].values
    sheet.keep(panel="plane", component=[1, 2], variance_percent=[100 * across, 100 * up])
    axes.set(title="the glyphs' plane", xlabel=f"PC 1 ({across:.0%})", ylabel=f"PC 2 ({up:.0%})")
    axes.margins(0.1)


def _sets_of_four(sheet: Sheet, axes: Axes, painter: xr.Dataset) -> None:
    """Draw the share of the operators' variance that is in a plane, among those of sets of four digits."""
    percents = 100 * painter["digit_variance"]
    counts, edges, _ = axes.hist(percents, bins=20, range=(66, 100), color=CONTROL, label="four digits")
    operators = 100 * painter["glyph_variance"].values.sum()
    axes.axvline(operators, color=TRAINED, linewidth=2.5, label="the operators")
    axes.axvline(PAPERS_VARIANCE, color=PAPER, linestyle=":", label="paper")
    axes.set(title="control: other sets of four", xlabel="variance in two components (%)", ylabel="sets")
    axes.set_ylim(0, 1.3 * axes.get_ylim()[1])
    axes.legend(loc="upper left")
    sheet.keep(panel="sets of four", source="digits", bin_from=edges[:-1], bin_to=edges[1:], sets=counts)
    sheet.keep(
        panel="sets of four", source=["operators", "paper"], variance_percent=[operators, PAPERS_VARIANCE]
    )


def _cosines(sheet: Sheet, axes: Axes, cosines: np.ndarray, title: str) -> None:
    signs = [*SIGN.values()]
    heatmap(axes, cosines, signs, signs, "+.2f", vmin=-1, vmax=1, cmap=DIVERGING)
    axes.set_title(title)
    operators = np.array([*SIGN])
    sheet.keep(panel=title, operator=operators[:, None], other_operator=operators, cosine=cosines)
