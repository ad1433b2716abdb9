"""Figure 12, with an untrained trunk's spectra."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from arithmoscope.report.style import CONTROL, DIVERGING, SEQUENTIAL
from arithmoscope.studies.painting.figures.drawing import TRAINED, first, name_of, tag_order

TITLE = "Figure 12. Gram matrices of the prototype rows"
CAPTION = (
    "A curve that rises sooner than the grey one means rows that repeat each other; red blocks mean that "
    "units with one tag are alike. Top: the cumulative spectrum and effective rank (Eq. 10) of three Gram "
    "matrices over the first Yat layer's rows, beside an untrained trunk's. The paper's ranks are 33 and 12. "
    "Bottom: the matrices, with units sorted by tag. The Yat function's diagonal, ‖W‖⁴/ε, is off the colour "
    "scale and decides its spectrum."
)

KERNELS = {
    "cosine": "cosine of whole rows",
    "operator_cosine": "cosine of operator slots",
    "yat": "Yat function",
}


def draw(prototypes: xr.Dataset) -> Figure:
    painter = first(prototypes)
    figure, (spectra, matrices) = plt.subplots(2, 3, figsize=(10.5, 6), height_ratios=(1, 1.3))
    figure.suptitle(name_of(painter))
    order, middles, names = tag_order(painter["tag"].values)
    for top, bottom, (kernel, title) in zip(spectra, matrices, KERNELS.items(), strict=True):
        of_kernel = painter.sel(kernel=kernel)
        for trunk, colour in (("trained", TRAINED), ("untrained", CONTROL)):
            held = 100 * of_kernel["gram_spectrum"].sel(trunk=trunk).values.cumsum()
            label = f"{trunk}: {of_kernel['effective_rank'].sel(trunk=trunk).item():.1f}"
            top.plot(np.arange(1, len(held) + 1), held, color=colour, label=label)
        top.set(title=title, xlabel="eigenvalues", ylabel="cumulative share (%)", ylim=(0, 102))
        top.legend(loc="lower right", title="effective rank", handlelength=1)

        gram = of_kernel["gram"].values[np.ix_(order, order)]
        norm, colours = Normalize(-1, 1), DIVERGING
        if kernel == "yat":
            highest = float(np.triu(gram, 1).max()) or 1.0
            norm, colours = LogNorm(highest / 1e4, highest), SEQUENTIAL
            gram = gram.clip(min=norm.vmin)
        shown = bottom.imshow(gram, norm=norm, cmap=colours, interpolation="nearest")
        figure.colorbar(shown, ax=bottom, shrink=0.8)
        bottom.set(
            xticks=middles, xticklabels=names, yticks=middles, yticklabels=names, xlabel="units, by tag"
        )
    return figure
