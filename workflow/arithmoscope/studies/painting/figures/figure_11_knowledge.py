"""Figure 11, as published and with the bias of U removed, each beside noise."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator

from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL
from arithmoscope.studies.painting.figures.drawing import (
    TAG_NAMES,
    TRAINED,
    add_heading,
    colour_of,
    first,
    name_of,
    split,
    tag_order,
    wide_or_tall,
)
from arithmoscope.studies.painting.selection import SIGN

TITLE = "Figure 11. What each unit knows"
CAPTION = (
    "Compare the dark bars with the grey ones, which are for units that output pure noise: only what noise "
    "does not also show is knowledge. Theil's U is the share of the uncertainty about a label that a unit's "
    "activity removes. The seven labels are the operator, the digits a and b, the result r, and its "
    "remainders mod 2, 5 and 11. Each map shows U with a row for each unit, sorted by the operator that the "
    "unit is tagged with and then by the label that it knows best. Its colours stop at the 98th percentile. "
    "Beside it is the number of units that know each label best, and under it the share of each tag's units "
    "that know each remainder best. With only 390 expressions, U is too high for labels that have many "
    "values, so the controlled half subtracts the mean U of shuffled labels."
)

VERSIONS = {"as_published": "as published: U", "controlled": "controlled: U less its bias"}
ACROSS_NEEDS = 6.2  # inches


def draw(knowledge: xr.Dataset, sheet: Sheet) -> None:
    canvas = wide_or_tall(sheet, (11, 7), 9, ACROSS_NEEDS)
    painter = first(knowledge)
    halves = split(canvas, (1, 1), across=sheet.fits(ACROSS_NEEDS))
    for half, (version, title) in zip(halves, VERSIONS.items(), strict=True):
        upper, lower = split(half, (3.3, 1))
        margin, atlas, counts = upper.subplots(1, 3, width_ratios=(0.06, 1.3, 1))
        moduli = lower.subplots()
        _atlas(sheet, margin, atlas, painter.sel(version=version, source="units"))
        _counts(sheet, counts, painter.sel(version=version))
        _moduli(sheet, moduli, painter.sel(version=version))
        half.suptitle(title)
    bars = [counts.containers[0], *moduli.containers]
    sheet.legend([group[0] for group in bars], [str(group.get_label()) for group in bars])
    add_heading(sheet, canvas, name_of(painter))


def _labels(knowledge: xr.Dataset) -> list[str]:
    return [label.replace("_", " ") for label in knowledge["label"].values]


def _atlas(sheet: Sheet, margin: Axes, axes: Axes, units: xr.Dataset) -> None:
    """Draw U for each unit and label, with the units' tags in the margin."""
    tags, u, labels = units["tag"].values, units["u"].values, _labels(units)
    order, middles, names = tag_order(tags, u.argmax(axis=1), -u.max(axis=1))
    colours = ListedColormap(["white", *map(colour_of, SIGN)])
    margin.imshow(
        tags[order, None], cmap=colours, vmin=-1, vmax=len(SIGN) - 1, aspect="auto", interpolation="nearest"
    )
    margin.set(xticks=[], yticks=middles, yticklabels=names, ylabel="units, by tag")
    margin.spines[:].set_visible(False)
    top = float(units["u"].quantile(0.98))  # a few units lie far above the rest
    shown = axes.imshow(u[order], vmin=0, vmax=top, aspect="auto", interpolation="nearest")
    axes.set_yticks([])
    axes.set_xticks(range(len(labels)), labels, rotation=90)
    axes.figure.colorbar(shown, ax=axes, location="top", pad=0.01, extend="max", ticks=MaxNLocator(3))
    sheet.keep(
        panel="map",
        version=units["version"],
        unit=order[:, None],
        tag=TAG_NAMES[tags[order, None]],
        label=labels,
        theils_u=u[order],
    )


def _counts(sheet: Sheet, axes: Axes, knowledge: xr.Dataset) -> None:
    """Draw how many units know each label best, beside how many units of noise do."""
    labels = _labels(knowledge)
    places = np.arange(len(labels))
    for source, offset, colour in (("units", -0.22, TRAINED), ("noise", 0.22, CONTROL)):
        best = knowledge["best"].sel(source=source).sum("unit")
        bars = axes.barh(places + offset, best, 0.44, color=colour, label=source)
        axes.bar_label(bars, fontsize="small", padding=1)
        sheet.keep(panel="best label", version=knowledge["version"], source=source, label=labels, units=best)
    axes.set(yticks=places, yticklabels=labels, ylim=(len(labels) - 0.5, -0.5))
    axes.set(xlabel="units that\nknow it best", xlim=(0, 1.35 * knowledge.sizes["unit"]))


def _moduli(sheet: Sheet, axes: Axes, knowledge: xr.Dataset) -> None:
    """Draw the share of each tag's units, and of the units of noise, that know each modulus best."""
    prefers = knowledge["best_modulus"]
    labels = [f"mod {modulus}" for modulus in knowledge["modulus"].values]
    places = np.arange(len(labels))
    groups = [
        (prefers.sel(source="units")[knowledge["tag"].values == index], colour_of(op), sign)
        for index, (op, sign) in enumerate(SIGN.items())
    ]
    for index, (units, colour, name) in enumerate([*groups, (prefers.sel(source="noise"), CONTROL, "noise")]):
        count = units.sizes["unit"]
        shares = 100 * units.sum("unit") / max(count, 1)
        label = name if count else f"{name}: no tagged units"
        axes.bar(places + 0.17 * (index - 2), shares, 0.17, color=colour, label=label)
        if count:
            sheet.keep(
                panel="best modulus", version=knowledge["version"], source=name, label=labels, percent=shares
            )
    axes.set(xticks=places, xticklabels=labels, ylabel="prefer it (%)", ylim=(0, 100))
