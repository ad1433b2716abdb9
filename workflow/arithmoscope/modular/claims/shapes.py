"""Claims about Betti numbers: M9, M10 and M18."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference, claim
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.modular.analyses.selection import DEEP, NAMES, THE_THREE, in_pieces, select
from arithmoscope.modular.claims.findings import finding, smallest_margin

FIGURE = "figure_06_betti_numbers"
LATER = ("layer 2", "layer 3")
DEPTHS = {"": (1,), "deep": DEEP}


@claim("M9", "Layer 1 is a torus in MLP-Concat, and a disc in the other three (Figure 6).", evidence=FIGURE)
def first_layer(topology: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        shapes = ("disc",) if architecture in THE_THREE else ("torus",)
        for suffix, depths in DEPTHS.items():
            yield _mostly(
                select(topology, architecture, depths), planted, ("layer 1",), shapes, architecture, suffix
            )


@claim(
    "M10",
    "Later layers are discs or circles, MLP-Concat's circles; logits are circles (Figure 6).",
    evidence=FIGURE,
)
def later_stages(topology: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        shapes = ("disc", "circle") if architecture in THE_THREE else ("circle",)
        yield _mostly(
            select(topology, architecture, DEEP), planted, LATER, shapes, architecture, "later_layers"
        )
        for suffix, depths in DEPTHS.items():
            networks = select(topology, architecture, depths)
            yield _mostly(networks, planted, ("logits",), ("circle",), architecture, "logits", suffix)


@claim("M18", "Attention 1.0 has fewer later-layer discs than Attention 0.0 (Figure 6).", evidence=FIGURE)
def fewer_discs(topology: xr.Dataset) -> Iterator[Finding]:
    pair = {own: select(topology, own, DEEP) for own in ("attention_0", "attention_1")}
    discs = {own: _share(networks, LATER, networks.manifold == "disc") for own, networks in pair.items()}
    yield finding(
        topology.sel(network=[name for networks in pair.values() for name in networks.network.values]),
        measure="Attention 0.0's share of discs among later-layer clusters, less Attention 1.0's",
        estimate=smallest_margin([(discs["attention_0"], discs["attention_1"])]),
        criterion=above(0),
        controls=[Reference(NAMES[own], over_networks(share)) for own, share in discs.items()],
    )


def _share(networks: xr.Dataset, stages: tuple[str, ...], chosen: xr.DataArray) -> xr.DataArray:
    """The share of each network's clusters at these stages that are chosen."""
    clusters = (networks.manifold != "") & networks.stage.isin(stages)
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
    chosen, rings, note = networks.manifold.isin(shapes), in_pieces(networks), ""
    if "circle" in shapes and (_share(networks, stages, rings) > 0).any():
        controls.append(
            Reference("counting rings of clumps too", over_networks(_share(networks, stages, chosen | rings)))
        )
        note = "Some clusters are one loop through separate clumps, which the rule does not call a circle."
    return finding(
        networks,
        *part,
        measure=f"share of clusters that are a {' or a '.join(shapes)}",
        estimate=over_networks(_share(networks, stages, chosen)),
        criterion=above(0.5),
        controls=controls,
        note=note,
    )
