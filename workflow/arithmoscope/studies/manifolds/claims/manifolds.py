"""Claims about the geometry of clusters: M2, M3, M4 and M11."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, control, reference
from arithmoscope.claims.criterion import above, at_least, at_most, below, paper_reaches
from arithmoscope.claims.effects import reported, with_effect
from arithmoscope.claims.estimate import by_construction, over_networks
from arithmoscope.claims.intervals import POSITIVE, SHARE, Range
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.studies.manifolds.claims.findings import (
    ADDITIVE,
    claim_at_each_length,
    finding,
    first_layers,
    published_networks,
    without_short_periods,
)
from arithmoscope.studies.manifolds.names import NAMES, PAPERS_BASES
from arithmoscope.studies.manifolds.selection import THE_THREE, at_stage, cluster_mean, select

PCA = "figure_02_cluster_pca"
GAP = Range(0, 0.75)


def _over_concat(stated: Finding, geometry: xr.Dataset, concat: xr.DataArray) -> Iterator[Finding]:
    """Report a measure of a disc, and let its lead over MLP-Concat decide. A torus too beats no training."""
    yield reported(stated)
    yield finding(
        select(geometry),
        stated.part,
        "effect",
        measure=f"{stated.measure}, by how much it is higher than in MLP-Concat",
        estimate=smallest_margin([(stated.estimate.values, concat)]),
        criterion=above(0),
        condition=stated.condition,
    )


@claim_at_each_length("M2", "MLP-Add and both attention models form a disc (Figure 2).", evidence=PCA)
def disc(geometry: xr.Dataset) -> Iterator[Finding]:
    def share_in_two(variance_ratio: xr.DataArray) -> xr.DataArray:
        return cluster_mean(variance_ratio.sel(component=[1, 2]).sum("component", skipna=False))

    published = [
        control(name, share_in_two(checkpoint.variance_ratio), SHARE, should_hold=True)
        for name, checkpoint in published_networks(at_stage(geometry, "layer 1")).items()
    ]
    concat = first_layers(geometry)["mlp_concat"]
    for architecture, networks in first_layers(geometry, THE_THREE).items():
        flat, waves = (networks.explained.sel(basis=basis) for basis in ("aligned_disc", "torus"))
        disc_share_of_waves = cluster_mean(flat / waves.where(waves > 0))
        stated = finding(
            networks,
            architecture,
            measure="share of a cluster's variance in two components",
            estimate=over_networks(share_in_two(networks.variance_ratio), SHARE),
            criterion=above(0.99),
            paper="over 0.99, in the one cluster that it draws",
            number=paper_reaches(0.99),
            controls=[
                control("untrained network", share_in_two(networks.untrained_variance_ratio), SHARE),
                *published,
                reference(
                    "the disc's share of the first-order waves alone", disc_share_of_waves, within=SHARE
                ),
            ],
        )
        yield from _over_concat(stated, geometry, share_in_two(concat.variance_ratio))


@claim_at_each_length("M3", "MLP-Concat forms a torus (Figure 2).", evidence=PCA)
def torus(geometry: xr.Dataset) -> Iterator[Finding]:
    def largest_gap(variance_ratio: xr.DataArray) -> xr.DataArray:
        return abs(variance_ratio.sel(component=[1, 2, 3, 4]) - 0.25).max("component", skipna=False)

    networks = select(at_stage(geometry, "layer 1"), "mlp_concat")
    gap = largest_gap(networks.variance_ratio)
    untrained = largest_gap(networks.untrained_variance_ratio)
    clusters, left_out = without_short_periods(networks, gap.notnull())
    stated = finding(
        networks,
        measure="largest gap between 25% and the share of one of four components",
        estimate=over_networks(cluster_mean(gap.where(clusters)), GAP),
        criterion=at_most(0.05),
        paper="about 0",
        controls=[control("untrained network", cluster_mean(untrained), GAP)],
        note=left_out,
    )
    yield reported(stated)
    others = (
        cluster_mean(largest_gap(three.variance_ratio))
        for three in first_layers(geometry, THE_THREE).values()
    )
    yield finding(
        select(geometry),
        "effect",
        measure=f"{stated.measure}, by how much it is lower than in each of the other three",
        estimate=smallest_margin((other, stated.estimate.values) for other in others),
        criterion=above(0),
    )


@claim_at_each_length(
    "M4",
    "Theorem 4.1 describes the first layer, and no Clock occurs there (Remark 4.2).",
    evidence="factorisations",
)
def factorisation(geometry: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    clock = reference("a planted Clock", planted.clock_share.min(), must=at_least(0.5))
    concats_disc = cluster_mean(
        first_layers(geometry)["mlp_concat"].explained.sel(basis=PAPERS_BASES["disc"])
    )
    for architecture, networks in first_layers(geometry).items():
        predicted = "disc" if architecture in THE_THREE else "torus"
        untrained = cluster_mean(networks.untrained_explained.sel(basis=PAPERS_BASES[predicted]))
        stated = finding(
            networks,
            architecture,
            predicted,
            measure=f"share of a cluster's variance that the {predicted} explains",
            estimate=over_networks(
                cluster_mean(networks.explained.sel(basis=PAPERS_BASES[predicted])), SHARE
            ),
            criterion=at_least(0.95),
            controls=[control("untrained network", untrained, SHARE)],
        )
        if predicted == "disc":
            yield from _over_concat(stated, geometry, concats_disc)
        else:
            yield from with_effect(stated)
            yield finding(
                networks,
                architecture,
                "not_disc",
                measure="share of a cluster's variance that the disc explains",
                estimate=over_networks(concats_disc, SHARE),
                criterion=below(0.6),
                primary=False,
            )
        largest = networks.explained.sel(basis="clock").to_pandas().max(axis=1)
        additive = architecture != "attention_1"
        yield finding(
            networks,
            architecture,
            "no_clock",
            measure="largest share of any cluster's variance that Eq. 2 explains",
            estimate=by_construction(largest) if additive else over_networks(largest, SHARE),
            criterion=below(0.5),
            condition=f"no Clock in {NAMES[architecture]}",
            paper="none",
            controls=[clock],
            cannot_fail=ADDITIVE if additive else "",
        )


@claim_at_each_length(
    "M11",
    "Logits are an annulus in the other three, and nearer a circle in MLP-Concat (Figure 4).",
    evidence="figure_04_torus_to_circle",
)
def rounder_logits(geometry: xr.Dataset) -> Iterator[Finding]:
    networks = select(at_stage(geometry, "logits"))
    spread = {
        architecture: cluster_mean(select(networks, architecture).radial_spread) for architecture in NAMES
    }
    yield finding(
        networks,
        measure="the least relative spread of radius of the three, less MLP-Concat's",
        estimate=smallest_margin((spread[other], spread["mlp_concat"]) for other in THE_THREE),
        criterion=above(0),
        controls=[
            reference(name, spread[architecture], within=POSITIVE) for architecture, name in NAMES.items()
        ],
    )
