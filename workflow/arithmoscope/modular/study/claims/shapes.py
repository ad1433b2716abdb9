"""Claims about Betti numbers: M9, M10 and M18."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference, claim, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.modular.study.claims.findings import finding, without_short_periods
from arithmoscope.modular.study.selection import DEEP, NAMES, THE_THREE, in_pieces, select

FIGURE = "figure_06_betti_numbers"
LATER = ("layer 2", "layer 3")
DEPTHS = {1: "", **{depth: f"depth_{depth}" for depth in DEEP}}  # the end of a row's id


@claim("M9", "Layer 1 is a torus in MLP-Concat, and a disc in the other three (Figure 6).", evidence=FIGURE)
def first_layer(topology: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        shapes = ("disc",) if architecture in THE_THREE else ("torus",)
        for depth, suffix in DEPTHS.items():
            yield _mostly(
                select(topology, architecture, depth), planted, ("layer 1",), shapes, architecture, suffix
            )


@claim(
    "M10",
    "Later layers are discs or circles, MLP-Concat's circles; logits are circles (Figure 6).",
    evidence=FIGURE,
)
def later_stages(topology: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        shapes = ("disc", "circle") if architecture in THE_THREE else ("circle",)
        for depth in DEEP:
            networks = select(topology, architecture, depth)
            yield _mostly(networks, planted, LATER, shapes, architecture, "later_layers", DEPTHS[depth])
        for depth, suffix in DEPTHS.items():
            networks = select(topology, architecture, depth)
            yield _mostly(networks, planted, ("logits",), ("circle",), architecture, "logits", suffix)


@claim("M18", "Attention 1.0 has fewer later-layer discs than Attention 0.0 (Figure 6).", evidence=FIGURE)
def fewer_discs(topology: xr.Dataset) -> Iterator[Finding]:
    pair = ("attention_0", "attention_1")
    for depth in DEEP:
        networks = select(topology.isel(network=topology.architecture.isin(pair).values), depth=depth)
        clusters, left_out = _clusters(networks, LATER)
        share = _share(clusters, networks.manifold == "disc").values
        discs = {own: share[networks.architecture.values == own] for own in pair}
        yield finding(
            networks,
            DEPTHS[depth],
            measure="Attention 0.0's share of discs among later-layer clusters, less Attention 1.0's",
            estimate=smallest_margin([(discs["attention_0"], discs["attention_1"])]),
            criterion=above(0),
            controls=[reference(NAMES[own], discs[own]) for own in pair],
            note=left_out,
        )


def _clusters(networks: xr.Dataset, stages: tuple[str, ...]) -> tuple[xr.DataArray, str]:
    return without_short_periods(networks, (networks.manifold != "") & networks.stage.isin(stages))


def _share(clusters: xr.DataArray, chosen: xr.DataArray) -> xr.DataArray:
    """The share of each network's clusters that are chosen."""
    count = clusters.sum(["stage", "frequency"])
    return (clusters & chosen).sum(["stage", "frequency"]) / count.where(count > 0)


def _mostly(
    networks: xr.Dataset, planted: xr.Dataset, stages: tuple[str, ...], shapes: tuple[str, ...], *part: str
) -> Finding:
    so_called, truly = planted.found.isin(shapes).values, planted.expected.isin(shapes).values
    controls: list[Control | Reference] = [
        Control("planted clouds of other shapes", Estimate(float(so_called[~truly].mean()))),
        Reference("planted clouds of that shape", Estimate(float(so_called[truly].mean())), at_least(0.9)),
    ]
    clusters, left_out = _clusters(networks, stages)
    chosen, rings, note = networks.manifold.isin(shapes), in_pieces(networks), ""
    if "circle" in shapes and (_share(clusters, rings) > 0).any():
        controls.append(reference("counting rings of clumps too", _share(clusters, chosen | rings)))
        note = "Some clusters are one loop through separate clumps, which the rule does not call a circle."
    return finding(
        networks,
        *part,
        measure=f"share of clusters that are a {' or a '.join(shapes)}",
        estimate=over_networks(_share(clusters, chosen)),
        criterion=above(0.5),
        controls=controls,
        note=f"{note} {left_out}".strip(),
    )
