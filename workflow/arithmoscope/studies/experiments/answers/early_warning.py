"""Which sign of a forming circuit comes first, and whether it also comes where no circuit will."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, below
from arithmoscope.claims.intervals import PERCENT_OF_FEW, POSITIVE, SHARE
from arithmoscope.report.sheet import Sheet, leftmost
from arithmoscope.report.style import CONTROL, nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm, finding
from arithmoscope.studies.experiments.small_networks import GROKKERS

TITLE = "What warns of grokking"
CAPTION = (
    "A sign warns if the coloured runs, which grok, leave the range of their twins before their test "
    "accuracy reaches the dotted 50%. One twin has no weight decay, and the other half as much data. Each "
    "line is a seed, and step 0 is the untrained network."
)
FIGURE = "early_warning"
# The way that each sign moves as a circuit forms.
RISES = {"restricted_loss": -1, "phase_locking": 1, "homology": 1}
TWINS = ("no_decay", "little_data")
HALF = 50  # the test accuracy that a warning must come before


class Runs(NamedTuple):
    """One model's runs. A seed is `valid` if it grokked and neither twin did."""

    groks: xr.Dataset
    twins: xr.Dataset
    valid: xr.DataArray
    onset: xr.DataArray  # the first step with half of the test pairs right

    def rising(self, sign: str) -> tuple[xr.DataArray, xr.DataArray]:
        """A sign in the runs that grok and in their twins, turned so that it rises as a circuit forms."""
        return RISES[sign] * self.groks[sign], RISES[sign] * self.twins[sign]

    def lead(self, beyond: xr.DataArray) -> xr.DataArray:
        """The steps from the alarm to the onset. `beyond` says at which steps a sign is past its threshold.

        An alarm must last until the onset, and one that never comes is put at the run's end.
        """
        steps = beyond["step"]
        last_quiet = steps.where(~beyond & (steps <= self.onset)).max("step").fillna(-1)
        alarm = steps.where(beyond & (steps > last_quiet)).min("step").fillna(steps.max())
        return (self.onset - alarm).where(self.valid)

    def halfway(self, sign: str) -> xr.DataArray:
        """The midpoint of a sign's untrained value and its last one, which only hindsight knows."""
        groks = self.rising(sign)[0]
        return (groks.isel(step=0, drop=True) + groks.isel(step=-1, drop=True)) / 2

    def lead_over_twins(self, sign: str) -> xr.DataArray:
        """The lead of an alarm that sounds when a sign passes all that the twins ever reach."""
        groks, twins = self.rising(sign)
        return self.lead(groks > twins.max(["twin", "step"]))


def _runs(warning_signs: xr.Dataset) -> Iterator[tuple[str, Runs]]:
    """Each model's runs, at the seeds that its three arms share. A model with none is left out."""
    for model in GROKKERS:
        kinds = (arm(warning_signs, f"{model}_{kind}") for kind in ("groks", *TWINS))
        groks, *others = xr.align(*kinds, join="inner")
        if not groks.sizes["seed"]:
            continue
        twins = xr.concat([twin.reset_coords(drop=True) for twin in others], "twin")
        onset = groks["step"].where(groks["accuracy"] >= HALF).min("step")
        valid = onset.notnull() & (twins["accuracy"].max(["twin", "step"]) < HALF)
        yield model, Runs(groks, twins, valid, onset)


@claim("E9.moves", "a sign is halfway to its last value before the test accuracy is", evidence=FIGURE)
def moves(warning_signs: xr.Dataset) -> Iterator[Finding]:
    for model, runs in _runs(warning_signs):
        for sign in RISES:
            values = runs.groks[sign]
            rising = runs.rising(sign)[0]
            within = SHARE if sign == "phase_locking" else POSITIVE
            grew = rising.isel(step=-1, drop=True) > rising.isel(step=0, drop=True)
            yield finding(
                runs.groks,
                f"{model}.{sign}",
                "steps by which it leads 50% test accuracy",
                runs.lead((rising > runs.halfway(sign)) & grew),
                above(0),
                reference("untrained", values.isel(step=0), within=within),
                reference("at the end", values.isel(step=-1), within=within),
                reference("step of 50% accuracy", runs.onset, within=POSITIVE),
            )


@claim("E9.specific", "runs that never generalise do not reach that halfway value", evidence=FIGURE)
def specific(warning_signs: xr.Dataset) -> Iterator[Finding]:
    for model, runs in _runs(warning_signs):
        for sign in RISES:
            reached = 100 * (runs.rising(sign)[1].max("step") > runs.halfway(sign)).where(runs.valid)
            yield finding(
                runs.groks,
                f"{model}.{sign}",
                "twins with a false alarm (%)",
                reached.mean("twin"),
                below(50),
                *(
                    reference(name.replace("_", " "), reached.isel(twin=at), within=PERCENT_OF_FEW)
                    for at, name in enumerate(TWINS)
                ),
                within=PERCENT_OF_FEW,
            )


@claim("E9.warns", "a sign goes past all that the twins ever reach, ahead of the accuracy", evidence=FIGURE)
def warns(warning_signs: xr.Dataset) -> Iterator[Finding]:
    for model, runs in _runs(warning_signs):
        for sign in RISES:
            groks, twins = runs.rising(sign)
            # In a twin's place, the same rule must give no warning.
            others = np.maximum(twins.isel(twin=1).max("step"), groks.isel(step=0, drop=True))
            yield finding(
                runs.groks,
                f"{model}.{sign}",
                "steps by which it leads 50% test accuracy",
                runs.lead_over_twins(sign),
                above(0),
                control("the twin without decay, against the other", runs.lead(twins.isel(twin=0) > others)),
                reference("step of 50% accuracy", runs.onset, within=POSITIVE),
            )


@claim("E9.first", "the restricted loss warns before the other two", evidence=FIGURE)
def first(warning_signs: xr.Dataset) -> Iterator[Finding]:
    for model, runs in _runs(warning_signs):
        for other in [*RISES][1:]:
            ahead = runs.lead_over_twins("restricted_loss") - runs.lead_over_twins(other)
            yield finding(
                runs.groks, f"{model}.{other}", "its lead less the other's, in steps", ahead, above(0)
            )


def draw(warning_signs: xr.Dataset, sheet: Sheet) -> None:
    measures = {
        "accuracy": "test accuracy (%)",
        "restricted_loss": "restricted loss",
        "phase_locking": "phase locking",
        "homology": "longest loop in the logits",
    }
    colours = {"groks": nth_colour(0), "no_decay": "0.15", "little_data": CONTROL}
    grid = sheet.grid(len(GROKKERS), len(measures), (2.65, 2.3), narrowest=1.4, sharex=True)
    for model, row in zip(GROKKERS, grid, strict=True):
        title = "MLP-Add, two tables" if model == "mlp" else "Transformer with ="
        for axes, (name, measure) in zip(row, measures.items(), strict=True):
            panel = Panel(sheet, axes, measure, title)
            for kind, colour in colours.items():
                curves = arm(warning_signs, f"{model}_{kind}")[name]
                panel.lines(curves, "step", kind.replace("_", " "), color=colour, linewidth=0.8, alpha=0.8)
            panel.label()
            if name == "accuracy":
                panel.criterion(HALF)
        for axes in leftmost(row):
            axes.set_title(sheet.wrap(title))
    for axes in grid[-1]:
        axes.set_xlabel("step")
    sheet.legend(*grid[0, 0].get_legend_handles_labels())
