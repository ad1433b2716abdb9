"""Figure 12, with an untrained trunk's spectra."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import FixedLocator, Locator, LogLocator

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, DIVERGING, SEQUENTIAL
from arithmoscope.studies.painting.figures.drawing import (
    TAG_NAMES,
    TRAINED,
    add_heading,
    first,
    name_of,
    split,
    tag_order,
    wide_or_tall,
)

TITLE = "Figure 12. Gram matrices of the prototype rows"
CAPTION = (
    "Each matrix shows how alike the weights of every two units in the trunk's first layer are. Units are "
    "sorted by the operator that they are tagged with, so a red block means that units with one tag are "
    "alike. Likeness is measured in three ways: by the cosine of all the weights, by the cosine of those "
    "that read the operator, and by the Yat function that the units compute. Each curve adds up a matrix's "
    "eigenvalues from the largest down. If it rises sooner than the untrained trunk's grey curve, training "
    "has made the units repeat each other. The effective rank (Eq. 10) says about how many eigenvalues "
    "matter, and the paper's ranks for the two cosines are 33 and 12. The Yat matrix's diagonal, ‖W‖⁴/ε, is "
    "far above the colour scale and decides its eigenvalues."
)

KERNELS = {
    "cosine": "cosine of whole rows",
    "operator_cosine": "cosine of operator slots",
    "yat": "Yat function",
}
ACROSS_NEEDS = 6.2  # inches
RATIOS = (1, 1.4)  # of a spectrum's panel to its matrix's


def draw(prototypes: xr.Dataset, sheet: Sheet) -> None:
    painter = first(prototypes)
    canvas = wide_or_tall(sheet, (9, 6.6), 7.4, ACROSS_NEEDS)
    is_wide = sheet.fits(ACROSS_NEEDS)
    parts = split(canvas, [1] * len(KERNELS), across=is_wide)
    for part, (kernel, title) in zip(parts, KERNELS.items(), strict=True):
        spectra, matrix = (
            part.subplots(2, height_ratios=RATIOS) if is_wide else part.subplots(1, 2, width_ratios=RATIOS)
        )
        _spectra(sheet, spectra, painter.sel(kernel=kernel))
        _matrix(sheet, matrix, painter.sel(kernel=kernel))
        part.suptitle(title, fontsize="medium")
    add_heading(sheet, canvas, name_of(painter))


def _spectra(sheet: Sheet, axes: Axes, kernel: xr.Dataset) -> None:
    """Draw a Gram matrix's cumulative spectrum, beside an untrained trunk's."""
    for trunk, colour in (("trained", TRAINED), ("untrained", CONTROL)):
        held = 100 * kernel["gram_spectrum"].sel(trunk=trunk).values.cumsum()
        rank = kernel["effective_rank"].sel(trunk=trunk).item()
        counts = np.arange(1, len(held) + 1)
        axes.plot(counts, held, color=colour, label=f"{trunk}: {rank:.1f}")
        about = {"kernel": kernel["kernel"].item(), "trunk": trunk}
        sheet.keep(panel="spectrum", **about, eigenvalues=counts, cumulative_percent=held)
        sheet.keep(panel="effective rank", **about, effective_rank=rank)
    axes.set(xlabel="eigenvalues", ylabel="cumulative share (%)", ylim=(0, 102))
    axes.legend(loc="lower center", bbox_to_anchor=(0.4, 1), title="effective rank", handlelength=1)


def _matrix(sheet: Sheet, axes: Axes, kernel: xr.Dataset) -> None:
    """Draw a Gram matrix, with its units sorted by tag."""
    tags = kernel["tag"].values
    order, middles, names = tag_order(tags)
    gram = kernel["gram"].values[np.ix_(order, order)]
    sheet.keep(
        panel="matrix",
        kernel=kernel["kernel"],
        unit=order[:, None],
        tag=TAG_NAMES[tags[order, None]],
        other_unit=order,
        similarity=gram,
    )
    norm, colours = Normalize(-1, 1), DIVERGING
    ticks: Locator = FixedLocator([-1, 0, 1])
    if kernel["kernel"] == "yat":
        highest = float(np.triu(gram, 1).max()) or 1.0
        norm, colours = LogNorm(highest / 1e4, highest), SEQUENTIAL
        ticks = LogLocator(100)
        gram = gram.clip(min=norm.vmin)
    shown = axes.imshow(gram, norm=norm, cmap=colours, interpolation="nearest")
    axes.set(xticks=middles, xticklabels=names, yticks=middles, yticklabels=names, xlabel="units, by tag")
    axes.figure.colorbar(
        shown, axes.inset_axes((0, 1.06, 1, 0.06)), location="top", ticks=ticks
    ).minorticks_off()
