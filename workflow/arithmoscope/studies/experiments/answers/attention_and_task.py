"""The figure of From Pizza to Clock."""

import matplotlib.pyplot as plt
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithmoscope.claims.intervals import CORRELATION, SHARE_OF_FEW, percent_of
from arithmoscope.report.style import CONTROL, PALETTE, nothing_to_show
from arithmoscope.studies.experiments.answers.common import TICKS, arm, criterion_line, dots
from arithmoscope.studies.experiments.answers.pizza_to_clock import FLAT, METRICS, flatness, sweep

TITLE = "From Pizza to Clock"
CAPTION = (
    "See whether the older metrics and the first layer's shape change together as attention is learned. Top: "
    "the two older metrics and the first layer's shapes by attention rate, with Attention 1.0's learning "
    "rate and penalty and, at the ends, with Attention 0.0's. Middle: the sweep through training, a line a "
    "seed; phase locking is 1 where φa ∓ φb is constant across a cluster; the last panel is the largest "
    "cluster's homology, among the seeds still training. Bottom: the shapes with a composite modulus and in "
    "subtraction, where MLP-Add and Attention 0.0 have a table for each operand. Dots are seeds, and bars "
    "95% intervals."
)


def draw(development: xr.Dataset) -> Figure:
    figure = plt.figure(figsize=(12, 9))
    parts = figure.subfigures(3, squeeze=False)[:, 0]
    top = parts[0].subplots(1, 3)
    middle = parts[1].subplots(1, 4)
    bottom = parts[2].subplots(1, 3)
    rates = sweep(development)
    if rates:
        _draw_rates(top, development, rates)
        _draw_training(middle, rates)
    else:
        for axes in (*top, *middle):
            nothing_to_show(axes, "no network of the sweep")
    for axes, task, title in zip(
        bottom, ("composite", "subtract"), ("Composite modulus", "Subtraction"), strict=False
    ):
        _draw_shapes(axes, {shown: arm(development, f"{task}_{name}") for name, shown in TICKS.items()})
        axes.set_title(title)
    names = TICKS | {"one_table": "MLP-Add,\none table"}
    dots(
        bottom[2],
        {shown: arm(development, f"subtract_{name}")["accuracy"] for name, shown in names.items()},
        "0.2",
        within=percent_of(int(development["test_pairs"].min())),
    )
    bottom[2].set(title="Subtraction", ylabel="test accuracy (%)", ylim=(-2, 102))
    return figure


def _draw_shapes(axes: Axes, columns: dict[str, xr.Dataset]) -> None:
    """Draw the shares of discs and of tori among the first layer's clusters."""
    for manifold, colour, offset in (("disc", PALETTE[1], -0.15), ("torus", PALETTE[2], 0.15)):
        shares = {
            shown: networks["shape_share"].sel(manifold=manifold) for shown, networks in columns.items()
        }
        dots(axes, shares, colour, offset, manifold, SHARE_OF_FEW)
    criterion_line(axes, 0.5)
    axes.set(ylabel="share of first-layer clusters", ylim=(-0.03, 1.03))
    axes.legend(loc="center left", bbox_to_anchor=(0, 0.3), handletextpad=0)


def _draw_rates(row: list[Axes], development: xr.Dataset, rates: dict[float, xr.Dataset]) -> None:
    """Draw the two older metrics, and the shapes, against the attention rate."""
    swept = {f"{rate:g}": networks for rate, networks in rates.items()}
    crossed = {shown: arm(development, f"crossed_{shown}") for shown in swept}
    for axes, metric in zip(row, METRICS, strict=False):
        for columns, colour, offset, whose in (
            (swept, PALETTE[0], 0, "1.0"),
            (crossed, CONTROL, 0.25, "0.0"),
        ):
            values = {shown: networks[metric].sel(statistic="avg") for shown, networks in columns.items()}
            dots(axes, values, colour, offset, f"Attention {whose}'s optimiser", CORRELATION)
        axes.set(xlabel="attention rate", ylabel=metric.replace("_", " "))
    row[0].legend(handletextpad=0)
    _draw_shapes(row[2], swept)
    row[2].set(xlabel="attention rate")


def _draw_training(row: list[Axes], rates: dict[float, xr.Dataset]) -> None:
    """Draw the sweep through training, in a colour for each attention rate."""
    labels = (
        "test accuracy (%)",
        "variance in two components",
        "phase locking",
        "share of seeds with a disc",
    )
    for (rate, networks), colour in zip(rates.items(), sns.color_palette("viridis", len(rates)), strict=True):
        curves = (
            networks["tracked_accuracy"],
            flatness(networks, "tracked_variance_ratio"),
            networks["tracked_locking"].max("pairing"),
            networks["tracked_shape_share"].sel(manifold="disc").mean("seed").expand_dims("seed"),
        )
        for axes, curve, label in zip(row, curves, labels, strict=True):
            axes.plot(networks["epoch"], curve.transpose("epoch", "seed"), color=colour, linewidth=0.9)
            axes.set_xscale("symlog", linthresh=10, linscale=0.4)
            axes.set(xlabel="epoch", ylabel=label, xlim=(0, float(networks["epoch"].max())))
        row[0].plot([], [], color=colour, label=f"{rate:g}")
    criterion_line(row[1], FLAT)
    row[0].legend(title="attention rate")
