"""Whether a first-layer Clock depends on the initial weights, and whether a network computes by one."""

import math
from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above
from arithmoscope.claims.intervals import PERCENT, PERCENT_OF_FEW
from arithmoscope.inspection.cluster_panels import phase_bar, scatter_plane, turns_of_sum
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import nothing_to_show, nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, by_arm, finding
from arithmoscope.studies.experiments.answers.true_clock import has_clock
from arithmoscope.studies.experiments.small_networks import TOKENS
from arithmoscope.studies.manifolds.figures.panels import row_or_stack

FIGURE = "clock_by_start"
USUAL = "lecun"  # the initialisation of the other experiments on small networks
TESTS = {"form_only": "Clocks alone", "form_removed": "without them", "control": "control edit"}

TITLE = "Clocks by initialisation"
CAPTION = (
    "A Clock is a cluster of neurons whose input is a wave in a + b. The first panel gives each network's "
    "share of its first layer's power in such waves, by its initial weights and its tokens. The second gives "
    "the accuracy of the networks that have a Clock, with those clusters' waves alone, without them, and "
    "without as much in other directions. The third shows the strongest Clock of all: each point is a pair "
    "(a, b), coloured by its sum. Dots are seeds, and bars 95% intervals."
)


@claim("E10.power", "the initial weights decide the first layer's power in waves of a + b", evidence=FIGURE)
def power(clock_tests: xr.Dataset) -> Iterator[Finding]:
    arms = by_arm(clock_tests)
    for name, networks in arms.items():
        usual = arms.get(f"{USUAL}_{name.rpartition('_')[2]}")
        if usual is not None and usual is not networks:
            share = 100 * networks["answer_share"]
            yield finding(
                networks,
                name,
                f"that share, less the one from {USUAL}'s weights (points)",
                share - 100 * usual["answer_share"],
                above(0),
                reference("the share itself (%)", share, within=PERCENT),
            )


@claim("E10.occurs", "a Clock occurs in the first layer", evidence=FIGURE)
def occurs(clock_tests: xr.Dataset) -> Iterator[Finding]:
    for name, networks in by_arm(clock_tests).items():
        untrained = has_clock(networks.assign(form_share=networks["untrained_form_share"]))
        yield finding(
            networks,
            name,
            "networks with a tenth of the first layer's power in Clocks (%)",
            has_clock(networks),
            above(0),
            control("untrained network", untrained, PERCENT_OF_FEW),
            reference("power in waves of a + b (%)", 100 * networks["answer_share"], within=PERCENT),
            reference("test accuracy (%)", networks["accuracy"], within=PERCENT),
            within=PERCENT_OF_FEW,
        )


@claim("E10.verified", "some networks compute by their Clocks alone", evidence=FIGURE)
def verified(clock_tests: xr.Dataset) -> Iterator[Finding]:
    for name, networks in by_arm(clock_tests).items():
        accuracy = networks["edited_accuracy"].where(has_clock(networks) > 0)
        yield finding(
            networks,
            name,
            "networks whose Clocks pass every test of a verdict (%)",
            100 * networks["verified"],
            above(0),
            *(
                reference(f"{label} (%)", accuracy.sel(test=test), within=PERCENT)
                for test, label in TESTS.items()
            ),
            within=PERCENT_OF_FEW,
        )


def draw(clock_tests: xr.Dataset, sheet: Sheet) -> None:
    shares, edits, points = row_or_stack(sheet, (11, 3.5), (4, 3.2, 3.8))
    _draw_shares(Panel(sheet, shares, "power in waves of a + b (%)"), by_arm(clock_tests))
    with_clocks = clock_tests.isel(network=(has_clock(clock_tests) > 0).values)
    if not with_clocks.sizes["network"]:
        for axes in (edits, points):
            nothing_to_show(axes, "no network has a Clock")
        return
    panel = Panel(sheet, edits, "accuracy (%)")
    accuracy = {label: with_clocks["edited_accuracy"].sel(test=test) for test, label in TESTS.items()}
    panel.dots(accuracy, nth_colour(2), within=PERCENT)
    panel.label()
    edits.set_ylim(-2, 102)
    in_clocks = with_clocks["form_share"].sel(form="clock")
    _draw_clock(sheet, points, with_clocks.isel(network=int(np.argmax(in_clocks.values))))


def _draw_shares(panel: Panel, arms: dict[str, xr.Dataset]) -> None:
    for index, (suffix, tokens) in enumerate(TOKENS.items()):
        shares = {
            name.removesuffix(f"_{suffix}").replace("_", " "): 100 * networks["answer_share"]
            for name, networks in arms.items()
            if name.endswith(f"_{suffix}")
        }
        panel.dots(shares, nth_colour(index), 0.3 * index - 0.15, tokens, PERCENT)
    panel.label()
    panel.legend()
    panel.axes.set(ylim=(-2, 102), xlabel="initialisation")


def _draw_clock(sheet: Sheet, axes: Axes, network: xr.Dataset) -> None:
    plane = network["clock_plane"].values
    turns = turns_of_sum(math.isqrt(len(plane)), int(network["clock_frequency"]))
    scatter_plane(axes, plane, turns)
    axes.set(xlabel="PC 1", ylabel="PC 2")
    phase_bar(axes.figure, [axes], "phase of the sum")
    sheet.keep(
        panel="strongest Clock", network=network["network"], PC_1=plane[:, 0], PC_2=plane[:, 1], phase=turns
    )
