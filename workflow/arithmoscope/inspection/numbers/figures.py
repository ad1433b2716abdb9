"""The figures of `numbers`."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arithmoscope.inspection.numbers.finding import can_add, held_periods
from arithmoscope.report.room import legend_above, text_width, width_up_to
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, DIVERGING, nth_colour

ALWAYS_SHOWN = (20, 10, 5, 4, 3.33, 2.5, 2, 7.14, 3.03)  # those of base ten, and two that are not
LETTERS = {"disc": "D", "torus": "T", "clock": "C", "mixed": "M"}
WIDTH = 8  # inches


def periods(result: xr.Dataset, sheet: Sheet) -> None:
    shown = result.sel(period=sorted({*ALWAYS_SHOWN, *held_periods(result)}, reverse=True))
    axes = sheet.axes((width_up_to(WIDTH, sheet), 1.2 + 0.22 * shown.sizes["period"]))
    scores, is_held = shown.wave_r2.clip(0).T, shown.is_held.values.T
    _map(axes, scores, shown.site.values, shown.period.values, "R² on held-out decades", 1)
    rows, sites = np.nonzero(is_held)
    axes.plot(sites, rows, "o", color="white", markeredgecolor="black", markersize=4)
    sheet.keep(period=shown.period.values[:, None], after_block=shown.site, r2=scores, is_held=is_held)
    axes.set_xlabel("after block (0 is the embedding)")


def helix(result: xr.Dataset, sheet: Sheet) -> None:
    axes = sheet.axes((width_up_to(WIDTH, sheet), 3))
    lines = {
        "helix": ("the helix", nth_colour(0), "-"),
        "components": ("principal components", nth_colour(1), "-"),
        "magnitude": ("magnitude alone", nth_colour(2), "-"),
        "untrained": ("the helix, untrained", CONTROL, "--"),
        "shuffled": ("the helix, shuffled", CONTROL, ":"),
    }
    for fit, (label, colour, style) in lines.items():
        scores = result.helix_r2.sel(fit=fit)
        axes.plot(result.site, scores, style, color=colour, label=label)
        sheet.keep(fit=label, after_block=result.site, r2=scores)
    axes.set(xlabel="after block (0 is the embedding)", ylabel="R² on held-out numbers")
    _finish(axes, sheet)


def blocks(result: xr.Dataset, sheet: Sheet) -> None:
    if not can_add(result):
        return
    axes = sheet.axes((width_up_to(WIDTH, sheet), 3))
    lines = {}
    for index, part in enumerate(result.part.values):
        cause = "the answer" if part == "answer" else part
        lines[f"variance due to {cause}"] = result.share.sel(part=part), nth_colour(index), ".-"
    lines["answers moved by a patch"] = result.patched, "black", ".-"
    lines["by a random vector"] = result.patch_control, CONTROL, ":"
    for label, (shares, colour, style) in lines.items():
        axes.plot(result.block, shares, style, color=colour, label=label)
        sheet.keep(series=label, after_block=result.block, share=shares, makes_the_answer=result.is_making)
    for block in result.block.values[result.is_making.values]:
        axes.axvspan(block - 0.5, block + 0.5, color=nth_colour(2), alpha=0.12, linewidth=0)
    axes.set(xlabel="after block", ylabel="share", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _finish(axes, sheet)


def forms(result: xr.Dataset, sheet: Sheet) -> None:
    if not can_add(result):
        return
    axes = sheet.axes((width_up_to(WIDTH, sheet), 2.4))
    sheet.is_cramped = not sheet.fits(1.1 + result.sizes["block"] * text_width(LETTERS.values()))
    shares, found = result.period_share.sel(part="answer").T, result.form.values.T
    lengths = int(result.order) / result.frequency.values
    _map(axes, shares, result.block.values, lengths, "the answer's share", None)
    for row, column in zip(*np.nonzero(found != "none"), strict=True):
        colour = "black" if shares[row, column] > shares.max() / 2 else "white"
        axes.text(column + 1, row, LETTERS[found[row, column]], color=colour, ha="center", va="center")
    sheet.keep(period=lengths[:, None], block=result.block, share=shares, form=found)
    axes.set_xlabel("block")


def neurons(result: xr.Dataset, sheet: Sheet) -> None:
    if "picture" not in result:
        return
    count = result.sizes["drawn"]
    panels = sheet.panels(count, (2.1, 2.1), columns=sheet.columns(min(count, 4), 1.4), narrowest=1.4)
    for axes, picture, (block, frequency, neuron) in zip(
        panels, result.picture, result.drawn_neuron.values, strict=True
    ):
        centred, period = picture - picture.mean(), int(result.order) / frequency
        size = float(abs(centred).max())
        axes.pcolormesh(result.b, result.a, centred, cmap=DIVERGING, vmin=-size, vmax=size)
        sheet.keep(
            block=block, neuron=neuron, period=period, a=result.a.values[:, None], b=result.b, value=centred
        )
        title = f"block {block}, neuron {neuron}\nperiod {period:.3g}"
        if not sheet.fits(WIDTH):
            title = title.replace(", ", "\n")
        axes.set(title=title, xlabel="b", ylabel="a", aspect="equal")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 5, 10]))


def _map(
    axes: Axes, values: xr.DataArray, columns: np.ndarray, rows: np.ndarray, label: str, highest: float | None
) -> None:
    mesh = axes.pcolormesh(columns, np.arange(len(rows)), values, vmin=0, vmax=highest)
    axes.set_yticks(range(len(rows)), [f"{period:.3g}" for period in rows])
    axes.set(ylabel="period", ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.figure.colorbar(mesh, ax=axes, label=label, pad=0.02)


def _finish(axes: Axes, sheet: Sheet) -> None:
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    legend_above(axes, axes.lines, width_up_to(WIDTH, sheet) - 0.5)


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
