"""The figure of From fixed attention to learned."""

import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.claims.intervals import CORRELATION, SHARE_OF_FEW, percent_of
from arithmoscope.report.sheet import Canvas, Sheet
from arithmoscope.report.style import CONTROL, nothing_to_show, nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm
from arithmoscope.studies.experiments.answers.pizza_to_clock import FLAT, METRICS, flatness, sweep
from arithmoscope.studies.manifolds.names import NAMES

TITLE = "From fixed attention to learned"
CAPTION = (
    "See whether the older metrics and the first layer's shape change together as attention is learned. Top: "
    "the two older metrics and the first layer's shapes by attention rate, with Attention 1.0's learning "
    "rate and penalty and, at the ends, with Attention 0.0's. Middle: the sweep through training, a line a "
    "seed; phase locking is 1 where φa ∓ φb is constant across a cluster; the last panel is the largest "
    "cluster's homology, among the seeds still training. Bottom: the shapes with a composite modulus and in "
    "subtraction, where MLP-Add and Attention 0.0 have a table for each operand. Dots are seeds, and bars "
    "95% intervals."
)
SHAPE_SHARE = "share of first-layer clusters"
# How the panels of the figure's three parts lie, with room and in a narrow column.
WIDE, NARROW = ("abc", "abcd", "abc"), ("ab;cc", "ab;cd", "aa;bc")


def draw(development: xr.Dataset, sheet: Sheet) -> None:
    size, mosaics = ((12, 9.5), WIDE) if sheet.fits(6) else ((3.25, 9.2), NARROW)
    parts = sheet.canvas(size, narrowest=3).subfigures(3, squeeze=False, height_ratios=(1, 1, 1.1))[:, 0]
    top, middle, bottom = (
        [*part.subplot_mosaic(mosaic).values()] for part, mosaic in zip(parts, mosaics, strict=True)
    )
    if rates := sweep(development):
        _draw_rates(sheet, top, development, rates)
        _draw_training(sheet, middle, rates)
        _legend(parts[0], [top[0], top[2]], 4 if sheet.fits(6) else 2)
        _legend(parts[1], middle[:1], 5, "attention rate")
    else:
        for axes in (*top, *middle):
            nothing_to_show(axes, sheet.wrap("no network of the sweep", 1.4))
    _draw_tasks(sheet, bottom, development)
    _legend(parts[2], bottom[:1], 2)


def _legend(part: Canvas, panels: list[Axes], columns: int, title: str | None = None) -> None:
    """Put the key to these panels above their part of the figure."""
    handles = [handle for axes in panels for handle in axes.get_legend_handles_labels()[0]]
    part.legend(
        handles=handles,
        title=title,
        ncols=columns,
        loc="outside upper center",
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=1.2,
        borderpad=0.3,
    )


def _draw_shapes(panel: Panel, groups: dict[str, xr.Dataset], slanted: bool = False) -> None:
    """Draw the shares of discs and of tori among the first layer's clusters."""
    for manifold, colour, offset in (("disc", nth_colour(1), -0.15), ("torus", nth_colour(2), 0.15)):
        shares = {shown: networks["shape_share"].sel(manifold=manifold) for shown, networks in groups.items()}
        panel.dots(shares, colour, offset, manifold, SHARE_OF_FEW, slanted)
    panel.criterion(0.5)
    panel.label()
    panel.axes.set_ylim(-0.03, 1.03)


def _draw_rates(
    sheet: Sheet, row: list[Axes], development: xr.Dataset, rates: dict[float, xr.Dataset]
) -> None:
    """Draw the two older metrics, and the shapes, against the attention rate."""
    swept = {f"{rate:g}": networks for rate, networks in rates.items()}
    crossed = {shown: arm(development, f"crossed_{shown}") for shown in swept}
    for axes, metric in zip(row, METRICS, strict=False):
        panel = Panel(sheet, axes, metric.replace("_", " "), "by attention rate")
        for groups, colour, offset, whose in (
            (swept, nth_colour(0), 0, "1.0"),
            (crossed, CONTROL, 0.25, "0.0"),
        ):
            values = {shown: networks[metric].sel(statistic="avg") for shown, networks in groups.items()}
            label = f"Attention {whose}'s optimiser"
            panel.dots(values, colour, offset, label, CORRELATION, slanted=not sheet.fits(4))
        panel.label()
    _draw_shapes(Panel(sheet, row[2], SHAPE_SHARE, "by attention rate"), swept)
    for axes in row:
        axes.set_xlabel("attention rate")


def _draw_training(sheet: Sheet, row: list[Axes], rates: dict[float, xr.Dataset]) -> None:
    """Draw the sweep through training, in a colour for each attention rate."""
    measures = (
        "test accuracy (%)",
        "variance in two components",
        "phase locking",
        "share of seeds with a disc",
    )
    panels = [
        Panel(sheet, axes, measure, "through training") for axes, measure in zip(row, measures, strict=True)
    ]
    for (rate, networks), colour in zip(rates.items(), sns.color_palette("viridis", len(rates)), strict=True):
        curves = (
            networks["tracked_accuracy"],
            flatness(networks, "tracked_variance_ratio"),
            networks["tracked_locking"].max("pairing"),
            networks["tracked_shape_share"].sel(manifold="disc").mean("seed").expand_dims(seed=["all"]),
        )
        for panel, curve in zip(panels, curves, strict=True):
            panel.lines(curve, "epoch", f"{rate:g}", color=colour, linewidth=0.9)
            panel.axes.set_xscale("symlog", linthresh=10, linscale=0.4)
            panel.axes.set(xlabel="epoch", xlim=(0, float(networks["epoch"].max())))
    for panel in panels:
        panel.label()
    panels[1].criterion(FLAT)


def _draw_tasks(sheet: Sheet, row: list[Axes], development: xr.Dataset) -> None:
    """Draw the shapes with a composite modulus and in subtraction, and the accuracy in subtraction."""
    slanted = not sheet.fits(9)
    titles = {"composite": "Composite modulus", "subtract": "Subtraction"}
    for axes, (task, title) in zip(row, titles.items(), strict=False):
        groups = {shown: arm(development, f"{task}_{name}") for name, shown in NAMES.items()}
        _draw_shapes(Panel(sheet, axes, SHAPE_SHARE, title), groups, slanted)
        axes.set_title(title)
    names = NAMES | {"one_table": "MLP-Add, one table"}
    accuracies = {shown: arm(development, f"subtract_{name}")["accuracy"] for name, shown in names.items()}
    panel = Panel(sheet, row[2], "test accuracy (%)", "Subtraction")
    panel.dots(accuracies, "0.2", within=percent_of(int(development["test_pairs"].min())), slanted=slanted)
    panel.label()
    panel.axes.set(title="Subtraction", ylim=(-2, 102))
