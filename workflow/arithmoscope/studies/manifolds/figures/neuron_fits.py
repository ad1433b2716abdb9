"""How simple the neurons of each layer are (Manifolds, Fact 3.2 and Appendix F)."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from arithmoscope.studies.manifolds.figures import panels
from arithmoscope.studies.manifolds.selection import architecture_names, select, stage_names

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


def draw(geometry: xr.Dataset) -> Figure:
    architectures = architecture_names(geometry)
    markers = panels.user_model_markers(geometry)
    shown = geometry.hidden_layers.values[geometry.population.values != "published"]
    layers = stage_names(int(shown.max(initial=1)))[:-1]
    figure, row = plt.subplots(
        1, len(PANELS), figsize=(9, 3.1), width_ratios=[len(layers) + 1, *[len(layers)] * 2]
    )
    offsets = np.linspace(-0.27, 0.27, len(architectures))
    rng = np.random.default_rng(0)
    for axes, (name, label) in zip(row, PANELS.items(), strict=True):
        ticks = ["untrained", *layers] if name == "simple_r2" else layers
        for offset, architecture in zip(offsets, architectures, strict=True):
            colour = panels.colour(architecture)
            marker = markers.get(architecture, "o")
            networks = select(geometry[[name, "untrained_simple_r2"]], architecture, (1, 2, 3))
            for x, tick in enumerate(ticks):
                y = networks.untrained_simple_r2 if tick == "untrained" else networks[name].sel(stage=tick)
                spread = x + offset + rng.uniform(-0.05, 0.05, len(y))
                axes.scatter(spread, y, s=14, color=colour, marker=marker, alpha=0.75, linewidths=0)
        axes.set_xticks(range(len(ticks)), ticks)
        axes.set(ylabel=label, ylim=(-0.03, 1.03), xlim=(-0.5, len(ticks) - 0.5))
    row[-1].set_yscale("symlog", linthresh=1e-5, linscale=0.5)
    row[-1].set_ylim(-3e-6, 1.5)
    handles = [
        Line2D(
            [],
            [],
            color=panels.colour(architecture),
            marker=markers.get(architecture, "o"),
            ls="",
            label=panels.display_name(architecture),
        )
        for architecture in architectures
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=min(len(handles), 6))
    return figure
