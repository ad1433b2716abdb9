"""The figures of `numbers`."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arithmoscope.inspection.numbers.finding import can_add, held_periods
from arithmoscope.report.canvas import new_axes, new_canvas, whole
from arithmoscope.report.style import CONTROL, DIVERGING, PALETTE

ALWAYS_SHOWN = (20, 10, 5, 4, 3.33, 2.5, 2, 7.14, 3.03)  # those of base ten, and two that are not
LETTERS = {"disc": "D", "torus": "T", "clock": "C", "mixed": "M"}


def periods(result: xr.Dataset, ax: Axes | None = None) -> Figure:
    shown = result.sel(period=sorted({*ALWAYS_SHOWN, *held_periods(result)}, reverse=True))
    axes = new_axes(ax, (8, 1.2 + 0.22 * shown.sizes["period"]))
    _map(axes, shown.wave_r2.clip(0).T, shown.site.values, shown.period.values, "R² on held-out decades", 1)
    sites, rows = np.nonzero(shown.is_held.values)
    axes.plot(sites, rows, "o", color="white", markeredgecolor="black", markersize=4)
    axes.set_xlabel("after block (0 is the embedding)")
    return whole(axes)


def helix(result: xr.Dataset, ax: Axes | None = None) -> Figure:
    axes = new_axes(ax, (8, 3))
    lines = {
        "helix": ("the helix", PALETTE[0], "-"),
        "components": ("principal components", PALETTE[1], "-"),
        "magnitude": ("magnitude alone", PALETTE[2], "-"),
        "untrained": ("the helix, untrained", CONTROL, "--"),
        "shuffled": ("the helix, shuffled", CONTROL, ":"),
    }
    for fit, (label, colour, style) in lines.items():
        axes.plot(result.site, result.helix_r2.sel(fit=fit), style, color=colour, label=label)
    axes.set(xlabel="after block (0 is the embedding)", ylabel="R² on held-out numbers")
    _finish(axes)
    return whole(axes)


def blocks(result: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if not can_add(result):
        return None
    axes = new_axes(ax, (8, 3))
    for part, colour in zip(result.part.values, PALETTE, strict=False):
        axes.plot(
            result.block,
            result.share.sel(part=part),
            ".-",
            color=colour,
            label=f"variance due to {'the ' * (part == 'answer')}{part}",
        )
    axes.plot(result.block, result.patched, ".-", color="black", label="answers moved by a patch")
    axes.plot(result.block, result.patch_control, ":", color=CONTROL, label="by a random vector")
    for block in result.block.values[result.is_making.values]:
        axes.axvspan(block - 0.5, block + 0.5, color=PALETTE[2], alpha=0.12, linewidth=0)
    axes.set(xlabel="after block", ylabel="share", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _finish(axes)
    return whole(axes)


def forms(result: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if not can_add(result):
        return None
    axes = new_axes(ax, (8, 2.4))
    shares = result.period_share.sel(part="answer").T
    _map(
        axes,
        shares,
        result.block.values,
        int(result.order) / result.frequency.values,
        "the answer's share",
        None,
    )
    for column, row in zip(*np.nonzero(result.form.values != "none"), strict=True):
        colour = "black" if shares[row, column] > shares.max() / 2 else "white"
        axes.text(
            column + 1, row, LETTERS[result.form.values[column, row]], color=colour, ha="center", va="center"
        )
    axes.set_xlabel("block")
    return whole(axes)


def neurons(result: xr.Dataset, ax: Axes | None = None) -> Figure | None:
    if "picture" not in result:
        return None
    count = result.sizes["drawn"]
    rows, columns = -(-count // 4), min(count, 4)
    figure = new_canvas(ax, (2.1 * columns + 0.3, 2.2 * rows + 0.2))
    panels = figure.subplots(rows, columns, squeeze=False)
    for axes in panels.flat[count:]:
        axes.remove()
    for axes, picture, (block, frequency, neuron) in zip(
        panels.flat, result.picture, result.drawn_neuron.values, strict=False
    ):
        centred = picture - picture.mean()
        size = float(abs(centred).max())
        axes.pcolormesh(result.b, result.a, centred, cmap=DIVERGING, vmin=-size, vmax=size)
        title = f"block {block}, neuron {neuron}\nperiod {int(result.order) / frequency:.3g}"
        axes.set(title=title, xlabel="b", ylabel="a", aspect="equal")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 5, 10]))
    return whole(figure)


def _map(
    axes: Axes, values: xr.DataArray, columns: np.ndarray, rows: np.ndarray, label: str, highest: float | None
) -> None:
    mesh = axes.pcolormesh(columns, np.arange(len(rows)), values, vmin=0, vmax=highest)
    axes.set_yticks(range(len(rows)), [f"{period:.3g}" for period in rows])
    axes.set(ylabel="period", ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.figure.colorbar(mesh, ax=axes, label=label, pad=0.02)


def _finish(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0)


FIGURES = {
    blocks: (
        "Where the answer is made",
        "The coloured lines are the shares of the stream's variance that each operand's remainder and the "
        "answer's explain, where the answer's last digit or its name is predicted. The answer's rises in "
        "the shaded blocks. The black line is how often adding the difference of two answers' means moves "
        "the answer, on held-out prompts.",
    ),
    forms: (
        "The forms, by block and period",
        "The colour is the share of the stream's variance that is a wave of that period in the answer. A "
        "letter is the form of the block's neurons that are tuned to that period: D for a disc, T for a "
        "torus, C for a Clock and M for a mixture.",
    ),
    neurons: (
        "Neurons of the blocks that make the answer",
        "Each picture is the purest neuron of one of the strongest clusters, before its nonlinearity. Bars "
        "follow one operand, a grid follows both apart, and diagonals follow the answer.",
    ),
    periods: (
        "The periods by which numbers are held",
        "The colour is how well a period's wave can be read from the stream at a number's last token, on "
        "decades that the readout has not seen. A dot marks a period that passes every control there. What "
        "a shared or repeated last token says by itself is taken out first.",
    ),
    helix: (
        "The helix",
        "Each line is the share of the stream's variance that a fit of rank 8 predicts on held-out "
        "numbers. The helix is a line and circles of periods 2, 5, 10 and 100. Where it does no better "
        "than the untrained model or than magnitude alone, it shows nothing.",
    ),
}
