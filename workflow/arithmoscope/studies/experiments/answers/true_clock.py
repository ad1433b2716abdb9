"""Where a first-layer Clock occurs, and where the older metrics say that one does."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, below
from arithmoscope.claims.intervals import CORRELATION, PERCENT, PERCENT_OF_FEW
from arithmoscope.studies.experiments.answers.common import by_arm, finding
from arithmoscope.studies.experiments.small_networks import WIDTH

FIGURE = "clock_map"
SOME_POWER = 0.1  # of the first layer's, which Clock clusters must carry for a network to have a Clock
HALFWAY = 0.74  # between Zhong et al.'s median symmetricities at low rates and at high ones, 0.993 and 0.483
GENERAL = 99


def arms(clock_measures: xr.Dataset) -> dict[str, xr.Dataset]:
    """Every arm by its name, each with its own steps alone."""
    whole = by_arm(clock_measures)
    return {name: networks.dropna("step", how="all", subset=["accuracy"]) for name, networks in whole.items()}


def has_clock(networks: xr.Dataset) -> xr.DataArray:
    """100 where Clock clusters carry at least `SOME_POWER` of the first layer's power, and 0 elsewhere."""
    return 100.0 * (networks["form_share"].sel(form="clock") >= SOME_POWER)


def _attending(clock_measures: xr.Dataset) -> dict[str, xr.Dataset]:
    """The arms whose attention rate is above 0.

    At rate 0 the first layer is a sum of a's part and b's, which cannot be a Clock.
    """
    return {name: networks for name, networks in arms(clock_measures).items() if "_rate_0_width" not in name}


def _on_generalising(networks: xr.Dataset, variable: str) -> xr.DataArray:
    """Each network's `variable` at the first checkpoint where it generalises; NaN if it never does."""
    general = networks["accuracy"] >= GENERAL
    return networks[variable].isel(step=general.argmax("step")).where(general.any("step")).drop_vars("step")


@claim("E7.occurs", "a Clock occurs in the first layer", evidence=FIGURE)
def occurs(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, networks in _attending(clock_measures).items():
        clocks = has_clock(networks)
        end = networks.isel(step=-1)
        yield finding(
            networks,
            name,
            "networks with a tenth of the first layer's power in Clocks (%)",
            clocks.isel(step=-1),
            above(0),
            control("untrained network", clocks.isel(step=0), PERCENT_OF_FEW),
            reference("at the first checkpoint", clocks.isel(step=1), within=PERCENT_OF_FEW),
            reference("power in waves of a + b (%)", 100 * end["answer_share"], within=PERCENT),
            reference("test accuracy (%)", end["accuracy"], within=PERCENT),
            within=PERCENT_OF_FEW,
        )


@claim("E7.disc", "the first layer ends as mostly discs", evidence=FIGURE)
def discs(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, networks in arms(clock_measures).items():
        share = 100 * networks["form_share"].sel(form="disc")
        untrained = control("untrained network", share.isel(step=0), PERCENT_OF_FEW)
        measure = "the first layer's power in discs (%)"
        yield finding(
            networks, name, measure, share.isel(step=-1), above(50), untrained, within=PERCENT_OF_FEW
        )


@claim("E7.equals", "an = token puts more of the first layer's power in waves of a + b", evidence=FIGURE)
def equals(clock_measures: xr.Dataset) -> Iterator[Finding]:
    attending = _attending(clock_measures)
    for name, networks in attending.items():
        cell = name.removeprefix("equals_")
        if name.startswith("equals_") and f"ab_{cell}" in attending:
            gain = 100 * (networks["answer_share"] - attending[f"ab_{cell}"]["answer_share"])
            untrained = reference("untrained networks", gain.isel(step=0))
            yield finding(
                networks, cell, "with = less without (points)", gain.isel(step=-1), above(0), untrained
            )


@claim(
    "E7.passage",
    "gradient symmetricity ends nearer Zhong et al.'s at high rates than at low ones",
    evidence=FIGURE,
)
def passage(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, networks in _attending(clock_measures).items():
        tokens = "equals" if name.startswith("equals") else "ab"
        summing = arms(clock_measures).get(f"{tokens}_rate_0_width_{WIDTH}", networks.isel(seed=[]))
        symmetricity = networks["gradient_symmetricity"]
        yield finding(
            networks,
            name,
            "gradient symmetricity",
            symmetricity.isel(step=-1),
            below(HALFWAY),
            control("small network at rate 0", summing["gradient_symmetricity"].isel(step=-1), CORRELATION),
            control("untrained network", symmetricity.isel(step=0), CORRELATION),
            reference("distance irrelevance", networks["distance_irrelevance"].isel(step=-1)),
            reference("and at rate 0", summing["distance_irrelevance"].isel(step=-1)),
            within=CORRELATION,
        )


@claim("E7.late", "gradient symmetricity goes on falling after the network generalises", evidence=FIGURE)
def late(clock_measures: xr.Dataset) -> Iterator[Finding]:
    for name, networks in _attending(clock_measures).items():
        on_generalising = _on_generalising(networks, "gradient_symmetricity")
        yield finding(
            networks,
            name,
            "its fall from the first checkpoint with 99% test accuracy to the last",
            on_generalising - networks["gradient_symmetricity"].isel(step=-1),
            above(0),
            reference("at that checkpoint", on_generalising, within=CORRELATION),
        )
