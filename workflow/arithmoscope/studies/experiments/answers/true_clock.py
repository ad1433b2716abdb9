"""Where a first-layer Clock occurs, and where the older metrics pass from Pizza to Clock."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, below
from arithmoscope.claims.intervals import CORRELATION, PERCENT, PERCENT_OF_FEW
from arithmoscope.studies.experiments.answers.common import arm, finding
from arithmoscope.studies.experiments.small_networks import WIDTH

FIGURE = "clock_map"
SOME_POWER = 0.1  # of the first layer's, which Clock clusters must carry for a network to have a Clock
HALFWAY = 0.74  # between Zhong et al.'s median symmetricities at low rates and at high ones, 0.993 and 0.483
GENERAL = 99


def arms(clock_measures: xr.Dataset) -> dict[str, xr.Dataset]:
    """Each with its own steps alone."""
    names = dict.fromkeys(map(str, clock_measures["arm"].values))
    return {name: arm(clock_measures, name).dropna("step", how="all", subset=["accuracy"]) for name in names}


def has_clock(networks: xr.Dataset) -> xr.DataArray:
    return 100.0 * (networks["form_share"].sel(form="clock") >= SOME_POWER)


def _attending(clock_measures: xr.Dataset) -> dict[str, xr.Dataset]:
    """At rate 0 the first layer is a sum of a's part and b's, which cannot be a Clock."""
    return {name: own for name, own in arms(clock_measures).items() if "_rate_0_width" not in name}


def _on_generalising(networks: xr.Dataset, variable: str) -> xr.DataArray:
    general = networks["accuracy"] >= GENERAL
    return networks[variable].isel(step=general.argmax("step")).where(general.any("step")).drop_vars("step")


@claim("E7.occurs", "a true Clock occurs in the first layer", evidence=FIGURE)
def occurs(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, own in _attending(clock_measures).items():
        found, end = has_clock(own), own.isel(step=-1)
        yield finding(
            own,
            name,
            "networks with a tenth of the first layer's power in Clocks (%)",
            found.isel(step=-1),
            above(0),
            control("untrained network", found.isel(step=0), PERCENT_OF_FEW),
            reference("at the first checkpoint", found.isel(step=1), within=PERCENT_OF_FEW),
            reference("power in waves of a + b (%)", 100 * end["answer_share"], within=PERCENT),
            reference("test accuracy (%)", end["accuracy"], within=PERCENT),
            within=PERCENT_OF_FEW,
        )


@claim("E7.disc", "the first layer ends as mostly discs", evidence=FIGURE)
def discs(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, own in arms(clock_measures).items():
        share = 100 * own["form_share"].sel(form="disc")
        untrained = control("untrained network", share.isel(step=0), PERCENT_OF_FEW)
        measure = "the first layer's power in discs (%)"
        yield finding(own, name, measure, share.isel(step=-1), above(50), untrained, within=PERCENT_OF_FEW)


@claim("E7.equals", "an = token puts more of the first layer's power in waves of a + b", evidence=FIGURE)
def equals(clock_measures: xr.Dataset) -> Iterator[Finding]:
    every = _attending(clock_measures)
    for name, own in every.items():
        if (cell := name.removeprefix("equals_")) != name and f"ab_{cell}" in every:
            gain = 100 * (own["answer_share"] - every[f"ab_{cell}"]["answer_share"])
            untrained = reference("untrained networks", gain.isel(step=0))
            yield finding(own, cell, "with = less without (points)", gain.isel(step=-1), above(0), untrained)


@claim("E7.passage", "gradient symmetricity ends nearer the Clock's than the Pizza's", evidence=FIGURE)
def passage(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, own in _attending(clock_measures).items():
        tokens = "equals" if name.startswith("equals") else "ab"
        summing = arms(clock_measures).get(f"{tokens}_rate_0_width_{WIDTH}", own.isel(seed=[]))
        symmetricity = own["gradient_symmetricity"]
        yield finding(
            own,
            name,
            "gradient symmetricity",
            symmetricity.isel(step=-1),
            below(HALFWAY),
            control("small network at rate 0", summing["gradient_symmetricity"].isel(step=-1), CORRELATION),
            control("untrained network", symmetricity.isel(step=0), CORRELATION),
            reference("distance irrelevance", own["distance_irrelevance"].isel(step=-1)),
            reference("and at rate 0", summing["distance_irrelevance"].isel(step=-1)),
            within=CORRELATION,
        )


@claim("E7.late", "gradient symmetricity goes on falling after the network generalises", evidence=FIGURE)
def late(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, own in _attending(clock_measures).items():
        then = _on_generalising(own, "gradient_symmetricity")
        yield finding(
            own,
            name,
            "its fall from the first checkpoint with 99% test accuracy to the last",
            then - own["gradient_symmetricity"].isel(step=-1),
            above(0),
            reference("at that checkpoint", then, within=CORRELATION),
        )
