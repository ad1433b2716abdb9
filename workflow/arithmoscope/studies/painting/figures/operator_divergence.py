"""Operator divergence by stage, which Section 5.1 describes without a figure."""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.report.style import CONTROL
from arithmoscope.studies.painting.figures.drawing import TRAINED, name_of_mean

TITLE = "Operator divergence by stage (Section 5.1)"
CAPTION = (
    "See whether the trained line rises at every stage, and whether the untrained one does so too. The "
    "variance across the four operators at a fixed (a, b), as a share of each stage's total variance. The "
    "paper says that it rises at every stage. The untrained trunk reads the trained encoder. Thin lines are "
    "single networks."
)


def draw(divergence: xr.Dataset) -> Figure:
    figure, axes = plt.subplots(figsize=(4.8, 3.3))
    share = 100 * divergence["share"].mean("grid")
    stages = [f"${stage}$" if "_" in stage else stage for stage in share["stage"].values]
    for trunk, colour in (("untrained", CONTROL), ("trained", TRAINED)):
        axes.plot(stages, share.sel(trunk=trunk).T, color=colour, linewidth=0.5, alpha=0.6)
        axes.plot(stages, share.sel(trunk=trunk).mean("network"), "o-", color=colour, label=f"{trunk} trunk")
    axes.set(title=name_of_mean(divergence), xlabel="stage", ylabel="operators' share of the variance (%)")
    axes.legend()
    return figure
