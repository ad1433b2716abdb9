"""Figure 10, with the controlled sweep beside it."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from arithmoscope.report.style import CONTROL
from arithmoscope.studies.painting.figures.drawing import COLOUR, name_of_mean
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 10. Steering"
CAPTION = (
    "Steering works where the thick line rises above both grey ones, and not merely where the dotted one "
    "falls. The painted answer as λ times the operator direction is added to the trunk vector, for each "
    "source (rows) and target (columns). Lines take the colour of the operator whose answer is painted, and "
    "titles give the flip rate at the chosen λ. As published, the direction is fitted and scored on the same "
    "images, and λ has a fixed range. Controlled, it is scored on other handwriting, without the cells where "
    "both operators agree, and λ's range follows the distance between the operators' means, since nothing "
    "fixes the scale of the trunk."
)

LINES: dict[str, dict] = {
    "target's answer": {"linewidth": 2},
    "source's answer": {"linewidth": 1.2, "linestyle": ":"},
    "target's answer along a random direction": {"linewidth": 1.2, "color": CONTROL},
    "best constant answer": {"linewidth": 1, "linestyle": "--", "color": CONTROL},
}


def draw(flips: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(12, 7.4))
    mean = flips.mean("network")
    halves = figure.subfigures(1, 2, wspace=0.04, squeeze=False).flat
    for half, version in zip(halves, mean["version"].values, strict=True):
        _half(half, mean.sel(version=version))
        half.suptitle(f"{version.replace('_', ' ')} ({name_of_mean(flips)})")
    handles = [Line2D([], [], **{"color": "black", **style}, label=label) for label, style in LINES.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(LINES))
    return figure


def _half(figure: SubFigure, flips: xr.Dataset) -> None:
    grid = figure.subplots(len(SIGN), len(SIGN), sharey=True)
    names = [*SIGN]
    for index in range(flips.sizes["pair"]):
        pair = flips.isel(pair=index)
        _sweep(grid[names.index(pair["source"].item()), names.index(pair["target"].item())], pair)
    for axes, (op, sign) in zip(grid.diagonal(), SIGN.items(), strict=True):
        axes.text(
            0.5, 0.5, sign, color=COLOUR[op], size=30, ha="center", va="center", transform=axes.transAxes
        )
        axes.set_axis_off()
    grid[0, 1].tick_params(labelleft=True)
    figure.supxlabel("λ", fontsize="medium")
    figure.supylabel("share of the answers (%), on a square-root scale", fontsize="medium")


def _sweep(axes: Axes, pair: xr.Dataset) -> None:
    source, target = pair["source"].item(), pair["target"].item()
    curves = {"flipped": COLOUR[target], "kept": COLOUR[source], "random": CONTROL, "constant_rate": CONTROL}
    for (name, colour), style in zip(curves.items(), LINES.values(), strict=True):
        axes.plot(pair["strength"], pair[name].broadcast_like(pair["strength"]), **{"color": colour, **style})
    axes.set(title=f"{SIGN[source]} to {SIGN[target]}: {pair['rate'].item():.0f}%", ylim=(0, 104))
    axes.set_yscale("function", functions=(lambda y: np.sqrt(np.maximum(y, 0)), np.square))
    axes.set_yticks([0, 5, 20, 50, 100])
