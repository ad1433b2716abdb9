"""The figure of Does a Clock occur?"""

import xarray as xr
from matplotlib.ticker import EngFormatter

from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.report.style import nth_colour
from arithmoscope.studies.experiments.answers.common import Panel
from arithmoscope.studies.experiments.answers.true_clock import HALFWAY, arms, has_clock
from arithmoscope.studies.manifolds.figures.panels import NARROWEST, wrap_caption

TITLE = "Clocks and the older metrics, through training"
CAPTION = (
    "See whether the first layer turns into a Clock where the older metrics say that the network has. Each "
    "column is an attention rate and a width, and each line a seed. The top row is the share of the first "
    "layer's power in Clock clusters, with the number of seeds that end with a tenth or more. Below are its "
    "share in waves of a + b, and Zhong et al.'s two metrics. The dotted line is halfway between their "
    "symmetricities at low attention rates and at high ones."
)
TOKENS = ("a b", "a b =")
ROWS = ("power in Clocks", "power in a + b", "gradient symmetricity", "distance irrelevance")


def draw(clock_measures: xr.Dataset, sheet: Sheet) -> None:
    columns: dict[str, dict[str, xr.Dataset]] = {}
    for name, networks in arms(clock_measures).items():
        tokens = "a b =" if name.startswith("equals") else "a b"
        columns.setdefault(_title(name), {})[tokens] = networks
    grid = sheet.grid(len(ROWS), len(columns), (1.95, 1.6), narrowest=NARROWEST, sharex="col", sharey="row")
    for (title, formats), column in zip(columns.items(), grid.T, strict=True):
        panels = [Panel(sheet, axes, measure, title) for axes, measure in zip(column, ROWS, strict=True)]
        counts = [_draw_arm(panels, networks, tokens) for tokens, networks in formats.items()]
        top, bottom = column[0], column[-1]
        top.set(title=wrap_caption(sheet, title), ylim=(-0.03, 1.35), yticks=[0, 0.5, 1])
        handles, _ = top.get_legend_handles_labels()
        top.legend(
            handles,
            counts,
            loc="upper left",
            handlelength=0.6,
            handletextpad=0.3,
            borderpad=0,
            borderaxespad=0.2,
            labelspacing=0.2,
        )
        panels[2].criterion(HALFWAY)
        bottom.set_xlabel("step")
        bottom.xaxis.set_major_formatter(EngFormatter(sep=""))
        if top in leftmost(grid):
            for panel in panels:
                panel.label()


def _draw_arm(panels: list[Panel], networks: xr.Dataset, tokens: str) -> str:
    """Draw an arm's curves down a column, and say how many of its seeds end with a Clock."""
    curves = (
        networks["form_share"].sel(form="clock"),
        *(networks[name] for name in ("answer_share", "gradient_symmetricity", "distance_irrelevance")),
    )
    for panel, curve in zip(panels, curves, strict=True):
        panel.lines(curve, "step", tokens, color=nth_colour(TOKENS.index(tokens)), linewidth=0.8, alpha=0.7)
    clocks, seeds = int((has_clock(networks).isel(step=-1) > 0).sum()), networks.sizes["seed"]
    panels[0].keep(series=tokens, seeds_with_a_Clock=clocks, seeds=seeds)
    return f"{tokens}: {clocks} of {seeds}"


def _title(arm: str) -> str:
    if arm == "zhong":
        return "Zhong's own, rate 1"
    rate, width = arm.partition("_rate_")[2].split("_width_")
    return f"rate {float(rate.replace('_', '.')) / 100:g}, width {width}"
