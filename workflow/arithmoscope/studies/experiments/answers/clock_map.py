"""The figure of Does a true Clock occur?"""

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.report.style import PALETTE
from arithmoscope.studies.experiments.answers.common import criterion_line
from arithmoscope.studies.experiments.answers.true_clock import HALFWAY, arms, has_clock

TITLE = "Two meanings of Clock, through training"
CAPTION = (
    "See whether the first layer turns into a Clock where the older metrics say that the network has. Each "
    "column is an attention rate and a width, and each line a seed. The top row is the share of the first "
    "layer's power in Clock clusters, with the number of seeds that end with a tenth or more. Below are its "
    "share in waves of a + b, and Zhong et al.'s two metrics. The dotted line is halfway between their "
    "Pizza's symmetricity and their Clock's."
)
COLOURS = {"a b": PALETTE[0], "a b =": PALETTE[1]}
ROWS = ("power in Clocks", "power in a + b", "gradient symmetricity", "distance irrelevance")


def draw(clock_measures: xr.Dataset) -> Figure:
    columns: dict[str, dict[str, xr.Dataset]] = {}
    for name, networks in arms(clock_measures).items():
        tokens = "a b =" if name.startswith("equals") else "a b"
        columns.setdefault(_title(name), {})[tokens] = networks
    size = (0.6 + 1.9 * len(columns), 7)
    figure, grid = plt.subplots(
        len(ROWS), len(columns), figsize=size, sharey="row", sharex="col", squeeze=False
    )
    for (title, formats), column in zip(columns.items(), grid.T, strict=True):
        for tokens, networks in formats.items():
            curves = (
                networks["form_share"].sel(form="clock"),
                *(
                    networks[name]
                    for name in ("answer_share", "gradient_symmetricity", "distance_irrelevance")
                ),
            )
            for axes, curve in zip(column, curves, strict=True):
                axes.plot(
                    networks["step"],
                    curve.transpose("step", "seed"),
                    color=COLOURS[tokens],
                    lw=0.8,
                    alpha=0.7,
                )
            clocks = int((has_clock(networks).isel(step=-1) > 0).sum())
            column[0].plot(
                [], [], color=COLOURS[tokens], label=f"{tokens}: {clocks} of {networks.sizes['seed']}"
            )
        column[0].set(title=title, ylim=(-0.03, 1.35), yticks=[0, 0.5, 1])
        column[0].legend(loc="upper left", handlelength=1)
        criterion_line(column[2], HALFWAY)
        column[-1].set(xlabel="step")
    for axes, label in zip(grid[:, 0], ROWS, strict=True):
        axes.set(ylabel=label)
    return figure


def _title(arm: str) -> str:
    if arm == "zhong":
        return "Zhong's own, rate 1"
    rate, width = arm.partition("_rate_")[2].split("_width_")
    return f"rate {float(rate.replace('_', '.')) / 100:g}, width {width}"
