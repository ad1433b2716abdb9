"""The attention rate, training time, a composite modulus and subtraction."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, at_least, at_most
from arithmoscope.claims.intervals import PERCENT_OF_FEW, POSITIVE, SHARE, percent_of
from arithmoscope.studies.experiments.answers.common import arm, finding
from arithmoscope.studies.manifolds.names import NAMES

FIGURE = "attention_and_task"
FLAT = 0.9  # the share of a cluster's variance in two components at which its disc has formed
GENERAL = 99  # the test accuracy at which a network has generalised
METRICS = ("gradient_symmetricity", "distance_irrelevance")


def sweep(development: xr.Dataset) -> dict[float, xr.Dataset]:
    """The sweep's arms by their attention rate."""
    names = {str(name) for name in development["arm"].values if name.startswith("sweep_")}
    return dict(sorted((float(name.removeprefix("sweep_")), arm(development, name)) for name in names))


def flatness(networks: xr.Dataset, variable: str = "variance_ratio") -> xr.DataArray:
    """The share of the variance in the first two components."""
    return networks[variable].sel(component=[1, 2]).sum("component", skipna=False)


def first_epoch(reached: xr.DataArray) -> xr.DataArray:
    """The first epoch at which `reached` is true; NaN if there is none."""
    return reached["epoch"].where(reached).min("epoch")


def _shape(networks: xr.Dataset, part: str, manifold: str) -> Finding:
    """Test that most first-layer clusters have this shape."""
    other = "torus" if manifold == "disc" else "disc"
    return finding(
        networks,
        part,
        f"first-layer clusters that are a {manifold} (%)",
        100 * networks["shape_share"].sel(manifold=manifold),
        above(50),
        control(
            "untrained network",
            100 * networks["untrained_shape_share"].sel(manifold=manifold),
            PERCENT_OF_FEW,
        ),
        reference(f"a {other} (%)", 100 * networks["shape_share"].sel(manifold=other), within=PERCENT_OF_FEW),
        reference("variance in two components", flatness(networks), within=SHARE),
        reference("phase locking", networks["locking"].max("pairing"), within=SHARE),
        reference(
            "phase locking before training", networks["untrained_locking"].max("pairing"), within=SHARE
        ),
        within=PERCENT_OF_FEW,
    )


@claim(
    "E6.cause",
    "the attention models differ by their attention, more than by their optimiser",
    evidence=FIGURE,
)
def cause(development: xr.Dataset) -> Iterator[Finding]:
    if "statistic" not in development.dims:
        return
    for metric in METRICS:
        crossed_0, crossed_1, swept_0, swept_1 = (
            arm(development, name)[metric].sel(statistic="avg")
            for name in ("crossed_0", "crossed_1", "sweep_0", "sweep_1")
        )
        by_rate = (crossed_1 - crossed_0 + swept_1 - swept_0) / 2
        by_optimiser = (swept_0 - crossed_0 + swept_1 - crossed_1) / 2
        yield finding(
            arm(development, "crossed_1"),
            metric,
            f"the rate's effect on {metric.replace('_', ' ')} less the optimiser's, in size",
            abs(by_rate) - abs(by_optimiser),
            above(0),
            reference("rate 0 → 1", by_rate),
            reference("Attention 0.0's optimiser → 1.0's", by_optimiser),
        )


@claim("E6.sweep", "the first layer is a disc at every attention rate", evidence=FIGURE)
def discs(development: xr.Dataset) -> Iterator[Finding]:
    for rate, networks in sweep(development).items():
        yield _shape(networks, f"{100 * rate:g}_percent", "disc")


@claim("E6.timing", "the disc has formed by the time the network generalises", evidence=FIGURE)
def timing(development: xr.Dataset) -> Iterator[Finding]:
    for rate, networks in sweep(development).items():
        formed = first_epoch(flatness(networks, "tracked_variance_ratio") >= FLAT)
        # A disc that never formed is later than the last check, and counts against the claim.
        formed = formed.fillna(
            networks["epoch"].where(networks["tracked_accuracy"].notnull()).max("epoch") + 1
        )
        general = first_epoch(networks["tracked_accuracy"] >= GENERAL)
        references = (
            reference("generalises at", general, within=POSITIVE),
            reference("disc at", formed, within=POSITIVE),
        )
        measure = "epochs from 99% test accuracy to 90% of the variance in two components"
        yield finding(networks, f"{100 * rate:g}_percent", measure, formed - general, at_most(0), *references)


@claim("E6.composite", "the paper's shapes form with a composite modulus too", evidence=FIGURE)
def composite(development: xr.Dataset) -> Iterator[Finding]:
    for name in NAMES:
        yield _shape(arm(development, f"composite_{name}"), name, "torus" if name == "mlp_concat" else "disc")


@claim("E6.subtracts", "each architecture learns subtraction", evidence=FIGURE)
def subtracts(development: xr.Dataset) -> Iterator[Finding]:
    within = percent_of(int(development["test_pairs"].min()))
    must_fail = control("MLP-Add with one table", arm(development, "subtract_one_table")["accuracy"], within)
    for name in NAMES:
        networks = arm(development, f"subtract_{name}")
        yield finding(
            networks,
            name,
            "test accuracy (%)",
            networks["accuracy"],
            at_least(GENERAL),
            must_fail,
            within=within,
        )


@claim("E6.subtraction", "the paper's shapes form in subtraction too", evidence=FIGURE)
def subtraction(development: xr.Dataset) -> Iterator[Finding]:
    for name in NAMES:
        yield _shape(arm(development, f"subtract_{name}"), name, "torus" if name == "mlp_concat" else "disc")
