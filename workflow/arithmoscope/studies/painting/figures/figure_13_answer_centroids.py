"""Figure 13, with ρ within each operator, its null and an untrained trunk's."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.painting.data import task
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    TRAINED,
    colour_of,
    first,
    name_of,
    name_of_mean,
    with_minus_sign,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 13. Answers on a number line"
CAPTION = (
    "If the trunk put its answers on a number line, results that differ more would lie farther apart, and "
    "more so than in an untrained trunk. A result's centroid is the trunk's mean output over the "
    "expressions with that result. The matrix shows the distance between every two centroids, which should "
    "grow steadily away from the diagonal. The dots show the same distances against the gap between the two "
    "results. The bars give Spearman's rank correlation ρ of distance and gap. Large results come only from "
    "×, so ρ over all expressions can be high merely because the operators lie apart, and it is also given "
    "within each operator. The red dashes mark the 95th percentile of ρ when the centroids are shuffled."
)

RESULTS = np.unique(task.result(*task.expressions().T))
PAIRS = np.triu_indices(len(RESULTS), 1)
PAPERS_RHO = 0.69


def draw(geometry: xr.Dataset, sheet: Sheet) -> None:
    matrix, scatter, bars = sheet.panels(3, (3.7, 3.2), narrowest=2.1)
    painter = first(geometry).sel(trunk="trained")
    distances = painter["centroid_distance"].values
    _matrix(matrix, distances)
    matrix.set_title(sheet.wrap(name_of(painter)))

    lower, higher = RESULTS[PAIRS[0]], RESULTS[PAIRS[1]]
    scatter.scatter(higher - lower, distances, s=5, alpha=0.4, color=TRAINED, linewidths=0)
    rho = painter["number_line"].sel(scope="all").item()
    scatter.set(title=f"ρ = {rho:.2f}", xlabel="|r − r′|", ylabel="distance between centroids")
    sheet.keep(panel="distances", result=lower, other_result=higher, gap=higher - lower, distance=distances)
    sheet.keep(panel="distances", expressions="all", rho=rho)

    _correlations(sheet, bars, geometry)


def _matrix(axes: Axes, distances: np.ndarray) -> None:
    square = np.zeros((len(RESULTS),) * 2)
    square[PAIRS] = distances
    axes.figure.colorbar(axes.imshow(square + square.T), ax=axes, label="distance", shrink=0.85)
    ticks = np.searchsorted(RESULTS, [-9, 0, 10, 20, 36, 81])
    names = [with_minus_sign(result) for result in RESULTS[ticks]]
    axes.set(xticks=ticks, xticklabels=names, xlabel="result r′")
    axes.set(yticks=ticks, yticklabels=names, ylabel="result r")


def _correlations(sheet: Sheet, axes: Axes, geometry: xr.Dataset) -> None:
    """Draw ρ over all expressions and within each operator, beside its controls and the paper's."""
    mean = geometry[["number_line", "number_line_null"]].mean("network")
    places = np.arange(mean.sizes["scope"])
    trained, untrained = (mean["number_line"].sel(trunk=trunk) for trunk in ("trained", "untrained"))
    null = mean["number_line_null"].sel(trunk="trained")
    axes.bar(places - 0.2, trained, 0.4, color=[TRAINED, *map(colour_of, SIGN)])
    axes.bar(places + 0.2, untrained, 0.4, color=CONTROL, label="untrained trunk")
    axes.hlines(null, places - 0.4, places, color="#d62728", linestyles="--", linewidth=1.2, label="shuffled")
    axes.hlines(PAPERS_RHO, -0.4, 0, color=PAPER, linewidth=2, label="paper")
    axes.set(xticks=places, xticklabels=["all", *SIGN.values()], xlabel="expressions", ylabel="Spearman's ρ")
    axes.set_ylim(top=1)
    axes.set_title(sheet.wrap(name_of_mean(geometry)))
    sheet.legend(*axes.get_legend_handles_labels())
    sheet.keep(
        panel="correlations",
        expressions=mean["scope"],
        rho=trained,
        untrained_rho=untrained,
        null_95th_percentile=null,
    )
    sheet.keep(panel="correlations", expressions="all", paper_rho=PAPERS_RHO)
