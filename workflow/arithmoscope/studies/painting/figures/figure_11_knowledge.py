"""Figure 11, as published and with the bias of U removed, each beside noise."""

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure, SubFigure

from arithmoscope.report.style import CONTROL
from arithmoscope.studies.painting.figures.drawing import COLOUR, TRAINED, first, name_of, tag_order
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 11. What each unit knows"
CAPTION = (
    "Compare the dark bars with the grey ones: only what noise does not also show is knowledge. Theil's U of "
    "each unit for seven labels, with units sorted by tag (the coloured margin) and then by best label; how "
    "many units know each label best; and which modulus each tag's units prefer. On 390 points U favours "
    "labels with many classes, as the grey units of pure noise show. Each half's colours stop at its 98th "
    "percentile. The controlled half subtracts U's mean under shuffled labels."
)


def draw(knowledge: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(11, 6.8))
    painter = first(knowledge)
    titles = {"as_published": "as published: U", "controlled": "controlled: U less its bias"}
    halves = figure.subfigures(1, 2, wspace=0.04, squeeze=False).flat
    for half, (version, title) in zip(halves, titles.items(), strict=True):
        _half(half, painter.sel(version=version))
        half.suptitle(title)
    figure.suptitle(name_of(painter))
    return figure


def _half(figure: SubFigure, knowledge: xr.Dataset) -> None:
    upper, lower = figure.subfigures(2, height_ratios=(2.3, 1), squeeze=False).flat
    margin, atlas, counts = upper.subplots(1, 3, width_ratios=(0.06, 1.3, 1))
    units = knowledge.sel(source="units")
    tags = knowledge["tag"].values
    order, middles, names = tag_order(tags, units["u"].values.argmax(axis=1), -units["u"].values.max(axis=1))
    labels = [label.replace("_", " ") for label in knowledge["label"].values]
    colours = ListedColormap(["white", *COLOUR.values()])
    margin.imshow(
        tags[order, None], cmap=colours, vmin=-1, vmax=len(SIGN) - 1, aspect="auto", interpolation="nearest"
    )
    margin.set(xticks=[], yticks=middles, yticklabels=names, ylabel="units, by tag")
    margin.spines[:].set_visible(False)
    top = float(units["u"].quantile(0.98))  # a few units lie far above the rest
    shown = atlas.imshow(units["u"][order], vmin=0, vmax=top, aspect="auto", interpolation="nearest")
    atlas.set_yticks([])
    atlas.set_xticks(range(len(labels)), labels, rotation=90)
    upper.colorbar(shown, ax=atlas, location="top", pad=0.01, extend="max")

    places = np.arange(len(labels))
    best = knowledge["best"].sum("unit")
    for source, offset, colour in (("units", -0.2, TRAINED), ("noise", 0.2, CONTROL)):
        bars = counts.barh(places + offset, best.sel(source=source), 0.4, color=colour, label=source)
        counts.bar_label(bars, fontsize="small", padding=1)
    counts.set(yticks=places, yticklabels=labels, xlabel="units that know it best", xlim=(0, 1.2 * len(tags)))
    counts.invert_yaxis()
    counts.legend(loc="lower right")
    _moduli(lower.subplots(), knowledge)


def _moduli(axes: Axes, knowledge: xr.Dataset) -> None:
    prefers = knowledge["best_modulus"]
    places = np.arange(knowledge.sizes["modulus"])
    groups = [
        (prefers.sel(source="units")[knowledge["tag"].values == index], COLOUR[op], sign)
        for index, (op, sign) in enumerate(SIGN.items())
    ]
    for index, (units, colour, name) in enumerate([*groups, (prefers.sel(source="noise"), CONTROL, "noise")]):
        count = units.sizes["unit"]
        shares = 100 * units.sum("unit") / max(count, 1)
        label = name if count else f"{name}: no tagged units"
        axes.bar(places + 0.17 * (index - 2), shares, 0.17, color=colour, label=label)
    axes.set(
        xticks=places,
        xticklabels=[f"mod {k}" for k in knowledge["modulus"].values],
        ylabel="prefer it (%)",
        ylim=(0, 100),
    )
    axes.legend(ncols=2, loc="upper left", fontsize="small")
