"""What each network of a sweep learned, as a panel or as a figure of its own."""

from collections import Counter
from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arithmoscope.report.style import nothing_to_show
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.panels import COLOURS, cells_of

TITLE = "What each cell learned"
CAPTION = (
    "Each thin row is a seed, and its colours are the shares of its final logits that each harmonic "
    "explains. Beside each cell are the forms of its first layers."
)
TALLEST = 40  # inches


def draw(outcome: xr.Dataset) -> Figure:
    if "logit_similarity" not in outcome:
        figure, axes = plt.subplots(figsize=(6, 1))
        nothing_to_show(axes, "These networks have no harmonics to show.")
        return figure
    figure, axes = plt.subplots(figsize=(8, height_of(outcome)))
    draw_what_was_learned(axes, "", cells_of(outcome, varied_settings(outcome)))
    return figure


def height_of(outcome: xr.Dataset) -> float:
    seeds = outcome.sizes["seed"]
    return min(TALLEST, 0.9 + outcome.diverged.size / seeds * np.clip(0.16 * seeds, 0.25, 0.6))


def draw_what_was_learned(axes: Axes, setting: str, cells: Mapping[str, xr.Dataset]) -> None:
    """Draw a row for each seed of each cell: the harmonics in its logits, and then the cell's forms."""
    shares = np.concatenate(
        [cell.logit_similarity.transpose("seed", "frequency") ** 2 for cell in cells.values()]
    )
    seeds = len(shares) // len(cells)
    edges = np.arange(shares.shape[1] + 1) + 0.5, np.arange(len(shares) + 1) / seeds
    mesh = axes.pcolormesh(*edges, shares, cmap=COLOURS, vmin=0)
    for boundary in range(1, len(cells)):
        axes.axhline(boundary, color="white", linewidth=2)
    middles = np.arange(len(cells)) + 0.5
    axes.set_yticks(middles, [*cells])
    axes.set(xlabel="harmonic", ylabel=setting, ylim=(len(cells), 0))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    forms = axes.secondary_yaxis("right")
    forms.set_ticks(middles, [*map(_forms, cells.values())])
    for side in (axes, forms):
        side.spines[:].set_visible(False)
        side.tick_params(length=0)
    axes.figure.colorbar(mesh, ax=axes, label="share of the logits", format=PercentFormatter(1, 0), pad=0.02)


def _forms(cell: xr.Dataset) -> str:
    counts = Counter(filter(None, cell.verdict.values.tolist()))
    return "\n".join(f"{form} × {count}".replace("none", "no form") for form, count in counts.most_common())
