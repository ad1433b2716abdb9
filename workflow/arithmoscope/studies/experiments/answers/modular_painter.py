"""A painter that adds modulo 10, under the modular study's instruments."""

import math
from collections.abc import Iterator

import matplotlib.pyplot as plt
import xarray as xr
from matplotlib.figure import Figure

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.intervals import PERCENT, PERCENT_OF_FEW, SHARE, SHARE_OF_FEW
from arithmoscope.inspection.cluster_panels import NO_CLUSTER, phase_bar, scatter_plane, turns_of_sum
from arithmoscope.report.style import CONTROL, PALETTE, nothing_to_show
from arithmoscope.studies.experiments.answers.common import arm, criterion_line, dots, finding

ARMS = {"yat": "Yat", "relu": "ReLU", "decayed": "ReLU,\ndecayed"}
SIMPLE = 0.9  # as in M1

TITLE = "The trunk of a painter that adds modulo 10"
CAPTION = (
    "See whether a painter that adds modulo 10 builds the discs or tori of the modular networks. x·W of the "
    "trunk's units on the 100 pairs, averaged over test handwriting. Top: the first seed's largest frequency "
    "cluster. Bottom: the median share of a unit's power at one frequency; how constant φa − φb is across a "
    "cluster, which is 1 on a disc and near 0 on a torus; and the shapes of the clusters of period 10. Dots "
    "are seeds, bars 95% intervals, and grey the untrained trunk."
)


def _trained_and_untrained(networks: xr.Dataset) -> tuple[xr.Dataset, xr.Dataset]:
    return networks.sel(trunk="trained"), networks.sel(trunk="untrained")


@claim("E4.simple", "the trunk's units tune to one frequency", evidence="modular_painter")
def simple(trunk_manifolds: xr.Dataset) -> Iterator[Finding]:
    for name in ARMS:
        networks, before = _trained_and_untrained(arm(trunk_manifolds, name))
        controls = (
            control("untrained trunk", before["purity"], SHARE),
            reference("OCR (%)", networks["accuracy"], within=PERCENT),
        )
        yield finding(
            networks,
            name,
            "median purity of the live units",
            networks["purity"],
            at_least(SIMPLE),
            *controls,
            within=SHARE,
        )


@claim("E4.shape", "its clusters are discs, or tori", evidence="modular_painter")
def shape(trunk_manifolds: xr.Dataset) -> Iterator[Finding]:
    for name in ARMS:
        networks, before = _trained_and_untrained(arm(trunk_manifolds, name))
        for manifold in ("disc", "torus"):
            share, untrained = (
                100 * trunk["shape_share"].sel(manifold=manifold) for trunk in (networks, before)
            )
            yield finding(
                networks,
                f"{name}.{manifold}",
                f"clusters of period 10 that are a {manifold} (%)",
                share,
                above(50),
                control("untrained trunk", untrained, PERCENT_OF_FEW),
                reference("phase locking", networks["locking"].sel(pairing="difference"), within=SHARE),
                reference(
                    "variance in four components",
                    networks["variance_ratio"].sum("component", skipna=False),
                    within=SHARE,
                ),
                within=PERCENT_OF_FEW,
            )


def draw(trunk_manifolds: xr.Dataset) -> Figure:
    figure, (top, (purity, locking, shapes)) = plt.subplots(2, 3, figsize=(9, 5.8))
    arms = {shown: arm(trunk_manifolds, name) for name, shown in ARMS.items()}
    for axes, (shown, networks) in zip(top, arms.items(), strict=True):
        frequency = int(networks["frequency"][0]) if networks.sizes["seed"] else 0
        if frequency:
            turns = turns_of_sum(math.isqrt(networks.sizes["pair"]), frequency)
            scatter_plane(axes, networks["plane"][0].values, turns)
            axes.set_title(f"{' '.join(shown.split())}: f = {frequency}")
        else:
            nothing_to_show(axes, NO_CLUSTER)
    phase_bar(figure, top)
    for trunk, colour, offset in (("untrained", CONTROL, -0.15), ("trained", PALETTE[0], 0.15)):
        chosen = {shown: networks.sel(trunk=trunk, pairing="difference") for shown, networks in arms.items()}
        for axes, variable in ((purity, "purity"), (locking, "locking")):
            columns = {shown: networks[variable] for shown, networks in chosen.items()}
            dots(axes, columns, colour, offset, within=SHARE)
    for trunk, manifold, colour, offset in (
        ("untrained", "disc", CONTROL, -0.25),
        ("trained", "disc", PALETTE[1], 0),
        ("trained", "torus", PALETTE[2], 0.25),
    ):
        shares = {
            shown: networks["shape_share"].sel(trunk=trunk, manifold=manifold)
            for shown, networks in arms.items()
        }
        dots(shapes, shares, colour, offset, manifold if trunk == "trained" else "", SHARE_OF_FEW)
    criterion_line(purity, SIMPLE)
    criterion_line(shapes, 0.5)
    for axes, label in ((purity, "median purity"), (locking, "phase locking"), (shapes, "share of clusters")):
        axes.set(ylabel=label, ylim=(-0.03, 1.03))
    shapes.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
