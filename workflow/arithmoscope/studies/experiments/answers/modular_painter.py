"""A painter that adds modulo 10, under the modular study's instruments."""

import math
from collections.abc import Iterable, Iterator

import xarray as xr
from matplotlib.axes import Axes

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.intervals import PERCENT, PERCENT_OF_FEW, SHARE, SHARE_OF_FEW
from arithmoscope.inspection.cluster_panels import NO_CLUSTER, phase_bar, scatter_plane, turns_of_sum
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import CONTROL, nothing_to_show, nth_colour
from arithmoscope.studies.experiments.answers.common import Panel, arm, finding
from arithmoscope.studies.manifolds.figures.panels import keep_cloud

ARMS = {"yat": "Yat", "relu": "ReLU", "decayed": "ReLU, decayed"}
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


def draw(trunk_manifolds: xr.Dataset, sheet: Sheet) -> None:
    is_wide = sheet.fits(5)
    size, heights = ((9, 5.8), (1, 1)) if is_wide else ((3.25, 6.4), (2, 5))
    top, bottom = sheet.canvas(size, narrowest=3).subfigures(2, squeeze=False, height_ratios=heights).flat
    arms = {shown: arm(trunk_manifolds, name) for name, shown in ARMS.items()}
    planes = top.subplots(1, len(arms))
    for axes, (shown, networks) in zip(planes, arms.items(), strict=True):
        _draw_cluster(sheet, axes, networks, shown)
    if is_wide:
        phase_bar(top, planes, "phase of the sum,\nf·(a + b) mod n")
    else:
        phase_bar(top, planes, location="bottom")
    _draw_measures(sheet, bottom.subplots(1, 3) if is_wide else bottom.subplots(3), arms)


def _draw_cluster(sheet: Sheet, axes: Axes, networks: xr.Dataset, shown: str) -> None:
    """Draw the first seed's largest cluster, under its arm's name and its frequency."""
    frequency = int(networks["frequency"][0]) if networks.sizes["seed"] else 0
    if not frequency:
        nothing_to_show(axes, sheet.wrap(NO_CLUSTER, axes.bbox.width / axes.figure.dpi))
        return
    points = networks["plane"][0].values
    turns = turns_of_sum(math.isqrt(len(points)), frequency)
    scatter_plane(axes, points, turns, size=2 if sheet.fits(5) else 0.6)
    axes.set_title(f"{shown}\nf = {frequency}", fontsize="medium" if sheet.fits(5) else "small")
    seed = int(networks["seed"][0])
    keep_cloud(sheet, points, turns, panel="largest cluster", group=shown, seed=seed, frequency=frequency)


def _draw_measures(sheet: Sheet, row: Iterable[Axes], arms: dict[str, xr.Dataset]) -> None:
    """Draw the units' purity, and the clusters' phase locking and shapes, beside the untrained trunk's."""
    measures = ("median purity", "phase locking", "share of clusters")
    purity, locking, shapes = (
        Panel(sheet, axes, measure) for axes, measure in zip(row, measures, strict=True)
    )
    for trunk, colour, offset in (("untrained", CONTROL, -0.15), ("trained", nth_colour(0), 0.15)):
        chosen = {shown: networks.sel(trunk=trunk, pairing="difference") for shown, networks in arms.items()}
        for panel, variable in ((purity, "purity"), (locking, "locking")):
            panel.dots(
                {shown: networks[variable] for shown, networks in chosen.items()},
                colour,
                offset,
                trunk,
                SHARE,
            )
    for label, trunk, manifold, colour, offset in (
        ("untrained disc", "untrained", "disc", CONTROL, -0.25),
        ("disc", "trained", "disc", nth_colour(1), 0),
        ("torus", "trained", "torus", nth_colour(2), 0.25),
    ):
        shares = {
            shown: networks["shape_share"].sel(trunk=trunk, manifold=manifold)
            for shown, networks in arms.items()
        }
        shapes.dots(shares, colour, offset, label, SHARE_OF_FEW)
    purity.criterion(SIMPLE)
    shapes.criterion(0.5)
    for panel in (purity, locking, shapes):
        panel.label()
        panel.axes.set_ylim(-0.03, 1.03)
    shapes.legend()
