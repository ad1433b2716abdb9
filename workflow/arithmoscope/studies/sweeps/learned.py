"""What each network of a sweep learned, as a panel or as a figure of its own."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arithmoscope.report.room import text_height, text_width, width_up_to
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.panels import COLOURS, cells_of, keep_labelled

TITLE = "What each cell learned"
CAPTION = (
    "Each thin row is a seed, and its colours are the shares of its final logits that each harmonic "
    "explains. Beside each cell are the forms of its first layers."
)
TALLEST = 40  # inches
WIDE = 5  # inches, from which a sheet has room for the colour bar beside the map
Cells = Mapping[str, xr.Dataset]


def draw(outcome: xr.Dataset, sheet: Sheet) -> None:
    if "logit_similarity" not in outcome:
        nothing_to_show(sheet.axes((6, 1)), "These networks have no harmonics to show.")
        return
    cells = cells_of(outcome, varied_settings(outcome))
    width = width_up_to(8, sheet)
    if text_width(cells) > 0.4 * width:
        cells = {label.replace(", ", ",\n"): cell for label, cell in cells.items()}
    axes = sheet.canvas((width, height_of(cells)), narrowest=text_width(cells) + 1.7).subplots()
    draw_what_was_learned(axes, "", cells, sheet)


def height_of(cells: Cells) -> float:
    seeds = next(iter(cells.values())).sizes["seed"]
    labels = text_height([*cells, *map(_forms, cells.values())]) + 0.05
    return min(TALLEST, 0.9 + len(cells) * max(labels, np.clip(0.16 * seeds, 0.25, 0.6)))


def draw_what_was_learned(axes: Axes, setting: str, cells: Cells, sheet: Sheet) -> None:
    """Draw a row for each seed of each cell: the harmonics in its logits, and then the cell's forms."""
    by_cell = [cell.logit_similarity.transpose("seed", "frequency") ** 2 for cell in cells.values()]
    for cell, share in zip(cells.values(), by_cell, strict=True):
        keep_labelled(sheet, {"panel": "learned", "share_of_the_logits": share, "form": cell.verdict})
    shares = np.concatenate(by_cell)
    seeds = len(shares) // len(cells)
    edges = np.arange(shares.shape[1] + 1) + 0.5, np.arange(len(shares) + 1) / seeds
    mesh = axes.pcolormesh(*edges, shares, cmap=COLOURS, vmin=0)
    for boundary in range(1, len(cells)):
        axes.axhline(boundary, color="white", linewidth=2)
    middles = np.arange(len(cells)) + 0.5
    axes.set_yticks(middles, [*cells])
    axes.set(xlabel="harmonic", ylabel=setting, ylim=(len(cells), 0))
    axes.xaxis.set_major_locator(MaxNLocator(10 if sheet.fits(WIDE) else 4, integer=True))
    forms = axes.secondary_yaxis("right")
    forms.set_ticks(middles, [*map(_forms, cells.values())])
    for side in (axes, forms):
        side.spines[:].set_visible(False)
        side.tick_params(length=0)
    bar = axes.figure.colorbar(
        mesh,
        ax=axes,
        label="share of the logits",
        format=PercentFormatter(1, 0),
        location="right" if sheet.fits(WIDE) else "bottom",
        pad=0.02,
    )
    if not sheet.fits(WIDE):
        bar.locator = MaxNLocator(3)


def _forms(cell: xr.Dataset) -> str:
    counts = Counter(filter(None, cell.verdict.values.tolist()))
    return "\n".join(f"{form} × {count}".replace("none", "no form") for form, count in counts.most_common())
