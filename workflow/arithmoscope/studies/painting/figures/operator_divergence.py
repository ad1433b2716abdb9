"""Operator divergence by stage, which Section 5.1 describes without a figure."""

import xarray as xr

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL
from arithmoscope.studies.painting.figures.drawing import TRAINED, name_of_mean

TITLE = "Operator divergence by stage (Section 5.1)"
CAPTION = (
    "The paper says that the four operators move farther apart at every stage of the network. See whether "
    "the trained line rises throughout, and whether an untrained trunk that reads the trained encoder does "
    "so too. The height is the variance that comes from changing the operator while the digits stay the "
    "same, as a share of all the variance at that stage. The stages are the first digit's embedding, the "
    "three embeddings joined (fused), and the output t of each layer of the trunk. Thin lines are single "
    "networks."
)


def draw(divergence: xr.Dataset, sheet: Sheet) -> None:
    axes = sheet.axes((4.8, 3.3))
    share = 100 * divergence["share"].mean("grid")
    stages = [f"${stage}$" if "_" in stage else stage for stage in share["stage"].values]
    for trunk, colour in (("untrained", CONTROL), ("trained", TRAINED)):
        each = share.sel(trunk=trunk)
        mean = each.mean("network")
        axes.plot(stages, each.T, color=colour, linewidth=0.5, alpha=0.6)
        axes.plot(stages, mean, "o-", color=colour, label=f"{trunk} trunk")
        networks = share["network"].values[:, None]
        sheet.keep(trunk=trunk, network=networks, stage=share["stage"], variance_percent=each)
        sheet.keep(trunk=trunk, network="mean", stage=share["stage"], variance_percent=mean)
    axes.set(title=name_of_mean(divergence), xlabel="stage", ylabel="operators' share of the variance (%)")
    axes.legend()
