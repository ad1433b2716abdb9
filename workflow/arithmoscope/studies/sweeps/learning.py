"""A sweep's default figure: how each cell learned."""

from collections import Counter
from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from arithmoscope.report.room import text_height, text_width, width_up_to
from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.grid import varied_settings
from arithmoscope.studies.sweeps import learned
from arithmoscope.studies.sweeps.curves import describe_curves, draw_curves, legend_of_curves, sides_of
from arithmoscope.studies.sweeps.finding import sweep_finding
from arithmoscope.studies.sweeps.panels import (
    along_one_setting,
    cell_colours,
    keep_labelled,
    phase_diagrams,
    words,
)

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


def draw(outcome: xr.Dataset, sheet: Sheet) -> None:
    """Draw curves for up to one varied setting, and phase diagrams for more."""
    if len(varied_settings(outcome)) > 1:
        _draw_diagrams(outcome, sheet)
    else:
        _draw_curves(outcome, sheet)


def _draw_diagrams(outcome: xr.Dataset, sheet: Sheet) -> None:
    measure = _measure(outcome)
    median = _median(outcome[measure]).rename(f"median_{measure}")
    scale = Normalize(0, 1)
    if STEPS in outcome:
        low = float(np.nan_to_num(median.min(), nan=1))
        high = float(np.nan_to_num(median.max(), nan=1))
        scale = LogNorm(max(low, 1), max(high, 2 * low, 2), clip=True)
    text = partial(_cell_text, measure)
    greys = _unfinished(outcome).rename("median_final_test_accuracy_if_none_succeeded")
    phase_diagrams(sheet, outcome, median, text, scale, words(measure), greys)


def _draw_curves(outcome: xr.Dataset, sheet: Sheet) -> None:
    name, cells = along_one_setting(outcome)
    failures = [*map(_failures, cells.values())]
    width = width_up_to(8, sheet)
    ends_height = 0.5 + len(cells) * (text_height([*cells, *failures]) + 0.08)
    is_wide = sheet.fits(learned.WIDE)
    heights = [max(3 * width / 8, ends_height)] if is_wide else [1.7, max(ends_height, 1)]
    has_map = "logit_similarity" in outcome
    if has_map:
        heights.append(learned.height_of(cells))
    margins = 0.3 + text_width(cells) + text_width(failures)
    canvas = sheet.canvas((width, sum(heights) + 0.4), narrowest=margins + 1.2)
    bands = canvas.subfigures(len(heights), height_ratios=heights, squeeze=False).ravel()
    if is_wide:
        curves, ends = bands[0].subplots(1, 2, width_ratios=(3, 2))
        room = width - margins - 0.6
        curves_width, ends_width = 0.6 * room, 0.4 * room
    else:
        curves, ends = bands[0].subplots(), bands[1].subplots()
        curves_width, ends_width = width - 0.6, width - margins
    draw_curves(curves, outcome, sheet, curves_width)
    _draw_ends(ends, outcome, sheet, ends_width)
    if has_map:
        learned.draw_what_was_learned(bands[-1].subplots(), name, cells, sheet)
    if not outcome.diverged.all():
        legend_of_curves(outcome, sheet)


def _draw_ends(axes: Axes, outcome: xr.Dataset, sheet: Sheet, inches: float) -> None:
    """Draw a dot for each seed, on axes so wide, and say beside them what became of those that failed."""
    measure = _measure(outcome)
    name, cells = along_one_setting(outcome)
    for at, (cell, colour) in enumerate(zip(cells.values(), cell_colours(outcome), strict=True)):
        apart = np.linspace(-0.25, 0.25, cell.sizes["seed"] + 2)[1:-1]  # so that equal steps do not hide
        axes.plot(cell[measure], at + apart, "o", color=colour, alpha=0.8)
        axes.text(1.02, at, _failures(cell), va="center", size="small", transform=axes.get_yaxis_transform())
    keep_labelled(sheet, {"panel": "ends", measure: outcome[measure], "outcome": outcome.outcome})
    axes.set(ylabel=name, xlabel=words(measure), ylim=(len(cells) - 0.4, -0.6), xlim=(0, None))
    axes.set_yticks(range(len(cells)), [*cells])
    axes.locator_params(axis="x", nbins=max(2, int(2 * inches)))
    if not outcome[measure].count():
        axes.set_xticks([])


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
