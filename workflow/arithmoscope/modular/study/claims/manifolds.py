"""Claims about the geometry of clusters: M2, M3, M4 and M11."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, at_least, at_most, below
from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.modular.study.claims.findings import (
    ADDITIVE,
    finding,
    first_layers,
    published_networks,
    without_short_periods,
)
from arithmoscope.modular.study.selection import NAMES, THE_THREE, at_stage, cluster_mean, select


@claim("M2", "MLP-Add and both attention models form a disc (Figure 2).", evidence="figure_02_cluster_pca")
def disc(geometry: xr.Dataset) -> Iterator[Finding]:
    def in_two(networks: xr.Dataset) -> xr.DataArray:
        return cluster_mean(networks.variance_ratio.sel(component=[1, 2]).sum("component", skipna=False))

    controls = [
        control(name, in_two(own)) for name, own in published_networks(at_stage(geometry, "layer 1")).items()
    ]
    for architecture, suffix, networks in first_layers(geometry, THE_THREE):
        flat, waves = (networks.explained.sel(basis=basis) for basis in ("disc", "torus"))
        within = reference(
            "the disc's share of the first-order waves alone", cluster_mean(flat / waves.where(waves > 0))
        )
        yield finding(
            networks,
            architecture,
            suffix,
            measure="share of a cluster's variance in two components",
            estimate=over_networks(in_two(networks)),
            criterion=above(0.99),
            paper="over 99%",
            controls=[*controls, within],
        )


@claim("M3", "MLP-Concat forms a torus (Figure 2).", evidence="figure_02_cluster_pca")
def torus(geometry: xr.Dataset) -> Iterator[Finding]:
    networks = select(at_stage(geometry, "layer 1"), "mlp_concat")
    gap = abs(networks.variance_ratio.sel(component=[1, 2, 3, 4]) - 0.25).max("component", skipna=False)
    clusters, left_out = without_short_periods(networks, gap.notnull())
    yield finding(
        networks,
        measure="largest gap between 25% and the share of one of four components",
        estimate=over_networks(cluster_mean(gap.where(clusters))),
        criterion=at_most(0.05),
        paper="about 25% each",
        note=left_out,
    )


@claim(
    "M4",
    "Theorem 4.1 describes the first layer, and no Clock occurs there (Remark 4.2).",
    evidence="factorisations",
)
def factorisation(geometry: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    clock = reference("a planted Clock", planted.clock_share.min(), must=at_least(0.5))
    for architecture, suffix, networks in first_layers(geometry):
        predicted = "disc" if architecture in THE_THREE else "torus"
        yield finding(
            networks,
            architecture,
            predicted,
            suffix,
            measure=f"share of a cluster's variance that the {predicted} explains",
            estimate=over_networks(cluster_mean(networks.explained.sel(basis=predicted))),
            criterion=at_least(0.95),
        )
        if predicted == "torus":
            yield finding(
                networks,
                architecture,
                "not_disc",
                suffix,
                measure="share of a cluster's variance that the disc explains",
                estimate=over_networks(cluster_mean(networks.explained.sel(basis="disc"))),
                criterion=below(0.6),
            )
        yield finding(
            networks,
            architecture,
            "no_clock",
            suffix,
            measure="largest share of any cluster's variance that Eq. 2 explains",
            estimate=over_networks(networks.explained.sel(basis="clock").to_pandas().max(axis=1)),
            criterion=below(0.5),
            controls=[clock],
            note="" if architecture == "attention_1" else ADDITIVE,
        )


@claim(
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
        controls=[reference(name, spread[own]) for own, name in NAMES.items()],
    )
