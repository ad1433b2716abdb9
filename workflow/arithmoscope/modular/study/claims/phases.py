"""Claims about where first-layer neurons fire: M5 to M8."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control
from arithmoscope.claims.criterion import above, below
from arithmoscope.claims.estimate import over_networks
from arithmoscope.modular.study.claims.findings import finding
from arithmoscope.modular.study.claims.orderings import rank_findings
from arithmoscope.modular.study.selection import NAMES, THE_THREE, select

SYMMETRIC = "This cannot fail: by construction MLP-Add treats a and b alike, so its two phases are equal."


@claim(
    "M5",
    "MLP-Add and both attention models fire near a = b, and MLP-Concat evenly (Figure 3).",
    evidence="figure_03_summed_activations",
)
def diagonal_activation(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        networks = select(geometry, architecture)
        yield finding(
            networks,
            architecture,
            measure="summed activation near the diagonal over that farthest from it",
            estimate=over_networks(networks.diagonal_ratio),
            criterion=above(2) if architecture in THE_THREE else below(1.25),
        )


@claim(
    "M6",
    "Phases align in MLP-Add and both attention models, and not in MLP-Concat (Figures 5 and 7).",
    evidence="figure_07_torus_distances",
)
def aligned_phases(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        networks = select(geometry, architecture)
        peak, centre = (networks.sel(estimator=name) for name in ("maximum", "centre_of_mass"))
        printed = [networks.printed_distance.sel(pairing=name) for name in ("own", "shuffled")]
        by_construction = SYMMETRIC if architecture == "mlp_add" else ""
        for part, own, shuffled, note in (
            ("maximum", peak.torus_distance, peak.shuffled_distance, ""),
            ("centre_of_mass.controlled", centre.torus_distance, centre.shuffled_distance, ""),
            (
                "centre_of_mass.as_published",
                printed[0],
                printed[1],
                "Appendix G.1 as printed misses planted phases.",
            ),
        ):
            yield finding(
                networks,
                architecture,
                part,
                measure="mean torus distance over that of uniform phases",
                estimate=over_networks(own),
                criterion=below(0.25) if architecture in THE_THREE else above(0.75),
                controls=[control("phases shuffled between neurons", shuffled)],
                note=f"{by_construction} {note}".strip(),
            )


@claim(
    "M7",
    "The attention pair has the closest PADs, and the two MLPs the farthest (Table 1).",
    evidence="table_1",
)
def closest_pads(geometry: xr.Dataset, discrepancies: xr.Dataset) -> Iterator[Finding]:
    return _both_ways(geometry, discrepancies, "pad", "wrapping", "Whole networks, and a kernel that wraps.")


@claim("M8", "The same holds for the distributions of torus distance (Table 2).", evidence="table_2")
def closest_distances(geometry: xr.Dataset, discrepancies: xr.Dataset) -> Iterator[Finding]:
    return _both_ways(geometry, discrepancies, "distance", "plain", "Whole networks.")


def _both_ways(
    geometry: xr.Dataset, discrepancies: xr.Dataset, quantity: str, kernel: str, note: str
) -> Iterator[Finding]:
    networks = select(geometry)
    for estimator in map(str, geometry.estimator.values):
        table = discrepancies.sel(quantity=f"{quantity}_{estimator}")
        published, controlled = (
            table.sel(kernel="plain", unit="points"),
            table.sel(kernel=kernel, unit="networks"),
        )
        yield from rank_findings(networks, published, estimator, "as_published", note="Neurons pooled.")
        yield from rank_findings(networks, controlled, estimator, "controlled", note=note)
