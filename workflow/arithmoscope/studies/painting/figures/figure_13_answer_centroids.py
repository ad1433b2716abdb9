"""Figure 13, with ρ within each operator, its null and an untrained trunk's."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.painting.data import task
from arithmoscope.report.style import CONTROL, PAPER
from arithmoscope.studies.painting.figures.drawing import (
    COLOUR,
    TRAINED,
    first,
    name_of,
    name_of_mean,
    with_minus_sign,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 13. Answers on a number line"
CAPTION = (
    "On a number line, distance would grow steadily away from the diagonal, and more so than in an untrained "
    "trunk. Left: the distances between the centroids of the trunk vectors that share a result. Middle: "
    "those distances against the gap between the results. Right: Spearman's ρ. Large results come only from "
    "×, so ρ over all expressions is confounded by operator, and it is given within each operator too. "
    "Dashes mark the 95th percentile with the centroids shuffled."
)

RESULTS = np.unique(task.result(*task.expressions().T))


def draw(geometry: xr.Dataset) -> Figure:
    figure, (matrix, scatter, bars) = plt.subplots(1, 3, figsize=(11.5, 3.7), width_ratios=(1.1, 1, 1.1))
    painter = first(geometry).sel(trunk="trained")
    pairs = np.triu_indices(len(RESULTS), 1)
    distances = painter["centroid_distance"].values
    square = np.zeros((len(RESULTS),) * 2)
    square[pairs] = distances
    figure.colorbar(matrix.imshow(square + square.T), ax=matrix, label="distance", shrink=0.85)
    ticks = np.searchsorted(RESULTS, [-9, 0, 10, 20, 36, 81])
    names = [with_minus_sign(result) for result in RESULTS[ticks]]
    matrix.set(
        xticks=ticks,
        xticklabels=names,
        yticks=ticks,
        yticklabels=names,
        xlabel="result r′",
        ylabel="result r",
    )
    matrix.set_title(name_of(painter))

    scatter.scatter(
        RESULTS[pairs[1]] - RESULTS[pairs[0]], distances, s=5, alpha=0.4, color=TRAINED, linewidths=0
    )
    rho = painter["number_line"].sel(scope="all").item()
    scatter.set(title=f"ρ = {rho:.2f}", xlabel="|r − r′|", ylabel="distance between centroids")

    mean = geometry[["number_line", "number_line_null"]].mean("network")
    places = np.arange(mean.sizes["scope"])
    trained = mean.sel(trunk="trained")
    bars.bar(places - 0.2, trained["number_line"], 0.4, color=[TRAINED, *COLOUR.values()])
    bars.bar(
        places + 0.2, mean["number_line"].sel(trunk="untrained"), 0.4, color=CONTROL, label="untrained trunk"
    )
    bars.hlines(
        trained["number_line_null"],
        places - 0.4,
        places,
        color="#d62728",
        linestyles="--",
        linewidth=1.2,
        label="null",
    )
    bars.hlines(0.69, -0.4, 0, color=PAPER, linewidth=2, label="paper")
    bars.set(xticks=places, xticklabels=["all", *SIGN.values()], xlabel="expressions", ylabel="Spearman's ρ")
    bars.set_ylim(top=1.1)
    bars.set_title(name_of_mean(geometry))
    bars.legend(ncols=3, loc="upper center", fontsize="small", columnspacing=1)
    return figure
