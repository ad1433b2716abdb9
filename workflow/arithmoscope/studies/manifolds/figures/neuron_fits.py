"""How simple the neurons of each layer are (Manifolds, Fact 3.2 and Appendix F)."""

import numpy as np
import xarray as xr
from matplotlib.lines import Line2D

from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import DEEP, architecture_names, select, stage_names

TITLE = "Simple neurons and second-order terms"
CAPTION = (
    "A dot near 1 on the left is a layer whose neurons are plain waves in a and b. A dot for each network "
    "and layer, all depths together. Left: the median R² of a simple neuron (Eq. 4), with the first layer "
    "before training as the control. Middle: the same with the terms at (f, f) and (f, −f) added. Right: "
    "those terms' share of the clusters' power, on a scale that is logarithmic above 10⁻⁵."
)
PANELS = {
    "simple_r2": "median R² of Eq. 4",
    "second_order_r2": "median R², with second order",
    "second_order_share": "share of power at (f, ±f)",
}


def draw(geometry: xr.Dataset, sheet: Sheet) -> None:
    architectures = architecture_names(geometry)
    markers = panels.user_model_markers(geometry)
    groups = {name: select(geometry, name, (1, *DEEP)) for name in architectures}
    layers = stage_names(panels.greatest_depth(groups.values()))[:-1]
    row = panels.row_or_stack(sheet, (9, 3.1), [len(layers) + 1, len(layers), len(layers)])
    offsets = np.linspace(-0.27, 0.27, len(architectures))
    rng = np.random.default_rng(0)
    for axes, (name, label) in zip(row, PANELS.items(), strict=True):
        ticks = ["untrained", *layers] if name == "simple_r2" else layers
        for offset, (architecture, networks) in zip(offsets, groups.items(), strict=True):
            colour = panels.colour(architecture)
            marker = markers.get(architecture, "o")
            for x, tick in enumerate(ticks):
                y = networks.untrained_simple_r2 if tick == "untrained" else networks[name].sel(stage=tick)
                spread = x + offset + rng.uniform(-0.05, 0.05, len(y))
                axes.scatter(spread, y, s=14, color=colour, marker=marker, alpha=0.75, linewidths=0)
                known = y[y.notnull().values]
                sheet.keep(
                    panel=label,
                    architecture=architecture,
                    depth=known.depth,
                    seed=known.seed,
                    layer=tick,
                    value=known,
                )
        panels.set_ylabel(sheet, axes, label)
        axes.set_xticks(range(len(ticks)), ticks)
        axes.set(ylim=(-0.03, 1.03), xlim=(-0.5, len(ticks) - 0.5))
    row[-1].set_yscale("symlog", linthresh=1e-5, linscale=0.5)
    row[-1].set_ylim(-3e-6, 1.5)
    handles = [
        Line2D([], [], color=panels.colour(name), marker=markers.get(name, "o"), ls="")
        for name in architectures
    ]
    sheet.legend(handles, [*map(panels.display_name, architectures)])
