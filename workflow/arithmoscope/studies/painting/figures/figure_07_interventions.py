"""Figure 7, on a trained painter's own weights."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.painting.data.task import TIMES
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.painting.figures.drawing import COLOUR, first, name_of

TITLE = "Figure 7. The three interventions"
CAPTION = (
    "The stripes show what each of the paper's three edits removes. The first Yat layer's weights |W|, with "
    "the entries that each intervention zeroes in colour. ROW zeroes the rows tagged ×, SLOT only their "
    "operator slot, and RANDOM as many rows drawn uniformly. Under each is the change in OCR accuracy on ×."
)

PAPERS_CHANGE = {"ROW": -43.7, "SLOT": -40.0, "RANDOM": -9.2}


def draw(prototypes: xr.Dataset, knockouts: xr.Dataset) -> Figure:
    painter = first(prototypes)
    times = first(knockouts).sel(target="times")
    size = abs(painter["weight"].values)
    tagged = painter["tag"].values == TIMES
    slot = size.shape[1] // 3
    everywhere = np.full(3 * slot, True)
    middle = np.arange(3 * slot) // slot == 1
    zeroed = {
        "ROW": np.outer(tagged, everywhere),
        "SLOT": np.outer(tagged, middle),
        "RANDOM": np.outer(times["drawn"].values > 0, everywhere),
    }
    figure, panels = plt.subplots(1, 3, figsize=(9, 4.8), sharey=True)
    figure.suptitle(f"The {tagged.sum()} units tagged × ({name_of(painter)})")
    for axes, (name, mask) in zip(panels, zeroed.items(), strict=True):
        axes.set_title(name)
        if not tagged.any():
            nothing_to_show(axes, "no tagged units")
            continue
        colours = mpl.colormaps["Purples"].with_extremes(bad=CONTROL if name == "RANDOM" else COLOUR["times"])
        shown = axes.imshow(
            np.ma.array(size, mask=mask),
            cmap=colours,
            vmin=0,
            vmax=2 * np.quantile(size, 0.99),
            aspect="auto",
            interpolation="nearest",
        )
        for edge in (slot, 2 * slot):
            axes.axvline(edge - 0.5, color="black", linewidth=0.6)
        change = times["change"].sel(intervention=name, operator="times").item()
        label = f"ΔOCR on × = {change:+.1f} points\n(paper: {PAPERS_CHANGE[name]})".replace("-", "−")
        axes.set(
            xticks=slot * np.array([0.5, 1.5, 2.5]), xticklabels=["$S_a$", "$S_{op}$", "$S_b$"], xlabel=label
        )
    if tagged.any():
        panels[0].set_ylabel("unit")
        figure.colorbar(shown, ax=panels, label="|W|", shrink=0.8)
    return figure
