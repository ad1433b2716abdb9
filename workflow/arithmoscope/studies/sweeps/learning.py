"""A sweep's default figure: how each cell learned."""

from collections import Counter
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL, over_networks
from arithmoscope.claims.intervals import Range
from arithmoscope.report.style import CONTROL, SEQUENTIAL, nothing_to_show
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.panels import along_one_setting, phase_diagrams, words

TITLE = "How each cell learned"
CAPTION = (
    "With one varied setting: accuracy on the training pairs (dashed) and on the test pairs, as the mean "
    "over seeds with its 95% interval, or a line a seed below three; and the step at which each seed "
    "generalised. A seed that stopped early stays in the mean at its last value. "
    "With more: the median step among the seeds that generalised, and what became of any that "
    "did not, which are never averaged in. Painters show their accuracy on validation digits instead, "
    "a phase after the other, and their test accuracy at the end."
)
STEPS = "steps_to_generalise"
STYLES: dict[str, Any] = {"train": "--", "test": "-", "validation": "-"}
SUCCESS = ("generalised", "trained")


def draw(outcome: xr.Dataset) -> Figure:
    """Draw curves for up to one varied setting, and phase diagrams for more."""
    if len(varied_settings(outcome)) > 1:
        return _draw_diagrams(outcome)
    return _draw_curves(outcome)


def _draw_diagrams(outcome: xr.Dataset) -> Figure:
    measure = _measure(outcome)
    known = outcome[measure].count("seed") > 0
    median = outcome[measure].where(known, 0).median("seed").where(known)
    scale = Normalize(0, 1)
    if measure == STEPS:
        low = float(np.nan_to_num(median.min(), nan=1))
        high = float(np.nan_to_num(median.max(), nan=1))
        scale = LogNorm(max(low, 1), max(high, 2 * low, 2), clip=True)
    return phase_diagrams(outcome, median, _cell_text, scale, words(measure))


def _draw_curves(outcome: xr.Dataset) -> Figure:
    measure = _measure(outcome)
    figure, (curves, ends) = plt.subplots(1, 2, figsize=(8, 3), width_ratios=(2, 1))
    name, cells = along_one_setting(outcome)
    colours = sns.color_palette(SEQUENTIAL, len(cells))
    for at, ((value, cell), colour) in enumerate(zip(cells.items(), colours, strict=True)):
        _curves(curves, cell.isel(seed=~cell.diverged.values), colour, value)
        ends.plot(np.full(cell.sizes["seed"], at), cell[measure], "o", color=colour, alpha=0.8, label=value)
        above = ends.get_xaxis_transform()
        ends.text(at, 1, _failures(cell), ha="center", va="bottom", size="small", transform=above)
    ends.set(xlabel=name, ylabel=words(measure), xlim=(-0.6, len(cells) - 0.4), ylim=(0, None))
    ends.set_xticks(range(len(cells)), [*cells])
    if not outcome[measure].count():
        ends.set_yticks([])
    if outcome.diverged.all():
        nothing_to_show(curves, "Every network diverged.")
        return figure
    curves.set(
        xlabel="step", ylabel="accuracy", xscale="log" if measure == STEPS else "linear", ylim=(-0.02, 1.02)
    )
    styles = [
        Line2D([], [], linestyle=style, color=CONTROL, label=side) for side, style in _sides(outcome).items()
    ]
    dots = ends.lines[: len(cells)] if name else []
    curves.legend(handles=[*dots, *styles], title=name)
    return figure


def _measure(outcome: xr.Dataset) -> str:
    """The variable that sums a network up. A painter sees every expression, so it never generalises."""
    return STEPS if STEPS in outcome else "final_test_accuracy"


def _sides(outcome: xr.Dataset) -> dict[str, Any]:
    """The line style of each set of pairs that has an accuracy."""
    return {side: style for side, style in STYLES.items() if f"{side}_accuracy" in outcome}


def _curves(axes: Axes, cell: xr.Dataset, colour: ColorType, value: str) -> None:
    """Draw one cell's accuracies: a line for each seed, or with enough seeds their mean and its interval."""
    if not cell.sizes["seed"]:
        return
    held_out = f"{[*_sides(cell)][-1]}_accuracy"
    cell = cell.dropna("step", how="all", subset=[held_out])
    cell = cell.sel(step=slice(1, None)).transpose("step", "seed", ...)
    for side, style in _sides(cell).items():
        accuracy = cell[f"{side}_accuracy"]
        label = f"{side} {value}".strip()
        if cell.sizes["seed"] < FEWEST_FOR_INTERVAL:
            axes.plot(cell.step, accuracy, style, color=colour, linewidth=1, label=label)
            continue
        accuracy = accuracy.copy(data=pd.DataFrame(accuracy.values).ffill())
        axes.plot(cell.step, accuracy.mean("seed"), style, color=colour, label=label)
        if side != "train":
            within = Range(0, 1, int(cell.held_out.min()))
            means = [over_networks(row, within) for row in accuracy.values]
            low, high = np.array([(mean.low, mean.high) for mean in means], float).T
            axes.fill_between(
                cell.step, low, high, color=colour, alpha=0.2, linewidth=0, label=f"{label}, interval"
            )


def _failures(cell: xr.Dataset) -> str:
    """What became of the seeds that failed, such as `2 memorised`. There is no count if it is all of them."""
    counts = Counter(outcome for outcome in cell.outcome.values.tolist() if outcome not in SUCCESS)
    return "\n".join(
        word if count == cell.sizes["seed"] else f"{count} {word}" for word, count in counts.items()
    )


def _cell_text(cell: xr.Dataset) -> str:
    """A cell's median, above what became of its seeds that failed."""
    values = cell[_measure(cell)].dropna("seed")
    form = ",.0f" if STEPS in cell else ".1%"
    median = format(float(values.median()), form) if values.size else ""
    return "\n".join(filter(None, [median, _failures(cell)]))
