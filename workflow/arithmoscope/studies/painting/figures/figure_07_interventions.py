"""Figure 7, on a trained painter's own weights."""

import matplotlib as mpl
import numpy as np
import xarray as xr

from arithmoscope.painting.data.task import TIMES
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.painting.figures.drawing import (
    WIDE,
    add_heading,
    colour_of,
    first,
    name_of,
    wide_or_tall,
)

TITLE = "Figure 7. The three interventions"
CAPTION = (
    "The stripes show what each of the paper's three edits removes. Each panel shows the sizes of the "
    "weights W of the trunk's first layer, with a row for each unit. A row has three parts, which read the "
    "first digit a, the operator and the second digit b. A unit is tagged × if its operator part resembles "
    "the encoder's embeddings of ×. ROW sets those units' whole rows to zero, SLOT only their operator "
    "parts, and RANDOM the rows of as many units chosen at random. Under each panel is the change in the "
    "accuracy of the painted answers to multiplications."
)

PAPERS_CHANGE = {"ROW": -43.7, "SLOT": -40.0, "RANDOM": -9.2}


def draw(prototypes: xr.Dataset, knockouts: xr.Dataset, sheet: Sheet) -> None:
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
    canvas = wide_or_tall(sheet, (9, 4.8), 4.6)
    add_heading(sheet, canvas, f"The {tagged.sum()} units tagged × ({name_of(painter)})")
    sheet.keep(panel="heading", tagged_units=tagged.sum())
    if not tagged.any():
        nothing_to_show(canvas.subplots(), "no tagged units")
        return
    panels = canvas.subplots(1, len(zeroed), sharey=True)
    for axes, (name, mask) in zip(panels, zeroed.items(), strict=True):
        stripes = CONTROL if name == "RANDOM" else colour_of("times")
        shown = axes.imshow(
            np.ma.array(size, mask=mask),
            cmap=mpl.colormaps["Purples"].with_extremes(bad=stripes),
            vmin=0,
            vmax=2 * np.quantile(size, 0.99),
            aspect="auto",
            interpolation="nearest",
        )
        for edge in (slot, 2 * slot):
            axes.axvline(edge - 0.5, color="black", linewidth=0.6)
        change = times["change"].sel(intervention=name, operator="times").item()
        label = f"accuracy on ×\n{change:+.1f} points\n(paper: {PAPERS_CHANGE[name]})".replace("-", "−")
        axes.set(
            title=name, xticks=slot * np.array([0.5, 1.5, 2.5]), xticklabels=["a", "op", "b"], xlabel=label
        )
        sheet.keep(panel=name, accuracy_change=change, paper_accuracy_change=PAPERS_CHANGE[name])
    sheet.keep_picture(size, panel="|W|", **{f"zeroed_by_{name}": mask for name, mask in zeroed.items()})
    panels[0].set_ylabel("unit")
    side = "right" if sheet.fits(WIDE) else "bottom"
    canvas.colorbar(shown, ax=panels, label="|W|", shrink=0.8, location=side, pad=0.03)
