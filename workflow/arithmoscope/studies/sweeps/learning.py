"""A sweep's default figure: how each cell learned."""

from collections import Counter
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps import learned
from arithmoscope.studies.sweeps.curves import describe_curves, draw_curves, key_of_sides, sides_of
from arithmoscope.studies.sweeps.finding import sweep_finding
from arithmoscope.studies.sweeps.panels import along_one_setting, cell_colours, phase_diagrams, words

TITLE = "How each cell learned"
STEPS = "steps_to_generalise"
SUCCESS = ("generalised", "solved", "trained")


def finding_for(outcome: xr.Dataset) -> str:
    return sweep_finding(outcome)


def caption_for(outcome: xr.Dataset) -> str:
    verb = "generalised" if _measure(outcome) == STEPS else "solved the task"
    if len(varied_settings(outcome)) < 2:
        ends = f"the step at which each seed {verb}" if STEPS in outcome else "each seed's test accuracy"
        below = (
            f" The map shows what each learned. {learned.CAPTION}" if "logit_similarity" in outcome else ""
        )
        return f"{describe_curves(outcome)} The dots are {ends}.{below}"
    if STEPS not in outcome:
        return "Each cell has the median test accuracy of its seeds."
    said = f"Each cell has the median step of the seeds that {verb}, and what became of any that did not."
    if _unfinished(outcome).count():
        said += " A cell in which none did is grey by its median test accuracy at the end, which it gives."
    return said


def draw(outcome: xr.Dataset) -> Figure:
    """Draw curves for up to one varied setting, and phase diagrams for more."""
    if len(varied_settings(outcome)) > 1:
        return _draw_diagrams(outcome)
    return _draw_curves(outcome)


def _draw_diagrams(outcome: xr.Dataset) -> Figure:
    measure = _measure(outcome)
    median = _median(outcome[measure])
    scale = Normalize(0, 1)
    if STEPS in outcome:
        low = float(np.nan_to_num(median.min(), nan=1))
        high = float(np.nan_to_num(median.max(), nan=1))
        scale = LogNorm(max(low, 1), max(high, 2 * low, 2), clip=True)
    text = partial(_cell_text, measure)
    return phase_diagrams(outcome, median, text, scale, words(measure), greys=_unfinished(outcome))


def _draw_curves(outcome: xr.Dataset) -> Figure:
    measure = _measure(outcome)
    name, cells = along_one_setting(outcome)
    if "logit_similarity" in outcome:
        rows: Any = [["curves", "ends"], ["learned", "learned"]]
        heights = (3, learned.height_of(outcome))
        figure, panels = plt.subplot_mosaic(
            rows, figsize=(8, sum(heights)), width_ratios=(3, 2), height_ratios=heights
        )
        learned.draw_what_was_learned(panels["learned"], name, cells)
    else:
        figure, panels = plt.subplot_mosaic([["curves", "ends"]], figsize=(8, 3), width_ratios=(2, 1))
    draw_curves(panels["curves"], outcome)
    ends = panels["ends"]
    for at, ((value, cell), colour) in enumerate(zip(cells.items(), cell_colours(outcome), strict=True)):
        apart = np.linspace(-0.25, 0.25, cell.sizes["seed"] + 2)[1:-1]  # so that equal steps do not hide
        ends.plot(cell[measure], at + apart, "o", color=colour, alpha=0.8, label=value)
        beside = ends.get_yaxis_transform()
        ends.text(1.02, at, _failures(cell), va="center", size="small", transform=beside)
    ends.set(ylabel=name, xlabel=words(measure), ylim=(len(cells) - 0.4, -0.6), xlim=(0, None))
    ends.set_yticks(range(len(cells)), [*cells])
    if not outcome[measure].count():
        ends.set_xticks([])
    if not outcome.diverged.all():
        dots = ends.lines[: len(cells)] if name else []
        figure.legend(handles=[*dots, *key_of_sides(outcome)], loc="outside upper center", ncols=6)
    return figure


def _median(values: xr.DataArray) -> xr.DataArray:
    known = values.count("seed") > 0
    return values.where(known, 0).median("seed").where(known)


def _unfinished(outcome: xr.Dataset) -> xr.DataArray:
    """Give the median final accuracy of each cell in which no seed succeeded, and NaN for the others."""
    return _median(outcome.final_test_accuracy).where(outcome[_measure(outcome)].count("seed") == 0)


def _measure(outcome: xr.Dataset) -> str:
    """The variable that sums a network up. A painter sees every expression, so it never generalises."""
    if STEPS not in outcome:
        return "final_test_accuracy"
    return "steps_to_solve" if "all pairs" in sides_of(outcome) else STEPS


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
    if (accuracy := _unfinished(cell)).notnull():
        median = f"{float(accuracy):.0%}"
    return "\n".join(filter(None, [median, _failures(cell)]))
