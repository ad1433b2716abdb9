"""A sweep's default figure: how each cell learned."""

from collections import Counter
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL, over_networks
from arithmoscope.claims.intervals import Range
from arithmoscope.report.style import CONTROL, nothing_to_show
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps.learned import draw_what_was_learned
from arithmoscope.studies.sweeps.panels import (
    along_one_setting,
    cell_colours,
    phase_diagrams,
    plain_log_ticks,
    words,
)

TITLE = "How each cell learned"
CAPTION = (
    "With one varied setting: accuracy on the training pairs (dashed) and on the test pairs, as the mean "
    "over seeds with its 95% interval, or a line a seed below three; the step at which each seed "
    "generalised; and the share of each seed's final logits that each harmonic explains, beside the form of "
    "its first layer. A seed that stopped early stays in the mean at its last value. "
    "With more: the median step among the seeds that generalised, and what became of any that "
    "did not, which are never averaged in. Painters show their accuracy on validation digits instead, "
    "a phase after the other, and their test accuracy at the end."
)
STEPS = "steps_to_generalise"
STYLES: dict[str, Any] = {"train": "--", "test": "-", "validation": "-"}
SUCCESS = ("generalised", "solved", "trained")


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
    if STEPS in outcome:
        low = float(np.nan_to_num(median.min(), nan=1))
        high = float(np.nan_to_num(median.max(), nan=1))
        scale = LogNorm(max(low, 1), max(high, 2 * low, 2), clip=True)
    return phase_diagrams(outcome, median, partial(_cell_text, measure), scale, words(measure))


def _draw_curves(outcome: xr.Dataset) -> Figure:
    measure = _measure(outcome)
    name, cells = along_one_setting(outcome)
    if "logit_similarity" in outcome:
        rows: Any = [["curves", "ends"], ["learned", "learned"]]
        heights = (3, min(6, 0.9 + 0.16 * outcome.diverged.size))
        figure, panels = plt.subplot_mosaic(
            rows, figsize=(8, sum(heights)), width_ratios=(3, 2), height_ratios=heights
        )
        draw_what_was_learned(panels["learned"], name, cells)
    else:
        figure, panels = plt.subplot_mosaic([["curves", "ends"]], figsize=(8, 3), width_ratios=(2, 1))
    curves, ends = panels["curves"], panels["ends"]
    colours = cell_colours(outcome)
    for at, ((value, cell), colour) in enumerate(zip(cells.items(), colours, strict=True)):
        _curves(curves, cell.isel(seed=~cell.diverged.values), _sides(outcome), colour, value)
        apart = np.linspace(-0.25, 0.25, cell.sizes["seed"] + 2)[1:-1]  # so that equal steps do not hide
        ends.plot(cell[measure], at + apart, "o", color=colour, alpha=0.8, label=value)
        beside = ends.get_yaxis_transform()
        ends.text(1.02, at, _failures(cell), va="center", size="small", transform=beside)
    ends.set(ylabel=name, xlabel=words(measure), ylim=(len(cells) - 0.4, -0.6), xlim=(0, None))
    ends.set_yticks(range(len(cells)), [*cells])
    if not outcome[measure].count():
        ends.set_xticks([])
    if outcome.diverged.all():
        nothing_to_show(curves, "Every network diverged.")
        return figure
    curves.set(
        xlabel="step", ylabel="accuracy", xscale="log" if STEPS in outcome else "linear", ylim=(-0.02, 1.02)
    )
    if STEPS in outcome:
        plain_log_ticks(curves.xaxis)
    styles = [
        Line2D([], [], linestyle=STYLES.get(side, "-"), color=CONTROL, label=side) for side in _sides(outcome)
    ]
    dots = ends.lines[: len(cells)] if name else []
    figure.legend(handles=[*dots, *styles], loc="outside upper center", ncols=6)
    return figure


def _measure(outcome: xr.Dataset) -> str:
    """The variable that sums a network up. A painter sees every expression, so it never generalises."""
    if STEPS not in outcome:
        return "final_test_accuracy"
    return "steps_to_solve" if "all pairs" in _sides(outcome) else STEPS


def _sides(outcome: xr.Dataset) -> dict[str, str]:
    """The variable of each set of pairs that has an accuracy. A user's own loop need not say its split."""
    sides = {side: f"{side}_accuracy" for side in STYLES if f"{side}_accuracy" in outcome}
    if "accuracy" in outcome and not outcome.test_accuracy.count():
        return {"all pairs": "accuracy"}
    return sides


def _curves(axes: Axes, cell: xr.Dataset, sides: dict[str, str], colour: ColorType, value: str) -> None:
    """Draw one cell's accuracies: a line for each seed, or with enough seeds their mean and its interval."""
    if not cell.sizes["seed"]:
        return
    cell = cell[[*sides.values(), "held_out"]].dropna("step", how="all", subset=[*sides.values()][-1:])
    cell = cell.sel(step=slice(1, None)).transpose("step", "seed", ...)
    for side, variable in sides.items():
        accuracy = cell[variable]
        style = STYLES.get(side, "-")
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


def _cell_text(measure: str, cell: xr.Dataset) -> str:
    """A cell's median, above what became of its seeds that failed."""
    values = cell[measure].dropna("seed")
    form = ",.0f" if STEPS in cell else ".1%"
    median = format(float(values.median()), form) if values.size else ""
    return "\n".join(filter(None, [median, _failures(cell)]))
