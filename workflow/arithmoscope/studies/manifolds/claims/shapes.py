"""Claims about Betti numbers: M9, M10 and M18."""

from collections.abc import Iterator
from typing import NamedTuple

import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference, reference
from arithmoscope.claims.criterion import above, at_least
from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.claims.intervals import SHARE_OF_FEW
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.studies.manifolds.claims.findings import (
    claim_at_each_length,
    finding,
    without_short_periods,
)
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import DEEP, THE_THREE, select

FIGURE = "figure_06_betti_numbers"
LATER = ("layer 2", "layer 3")
LOGITS = ("logits",)
DEPTHS = {1: "", **{depth: f"depth_{depth}" for depth in DEEP}}  # the end of a row's id


class Method(NamedTuple):
    """A way from a cloud to a shape: the end of a row's id, and its variables in `topology` and `planted`."""

    part: str
    variable: str
    on_planted: str
    note: str


METHODS = (
    Method("as_published", "neighbour_manifold", "by_neighbours", "By nearest neighbours."),
    Method("", "manifold", "found", "By landmarks, where the cluster's waves agree."),
)


@claim_at_each_length(
    "M9", "Layer 1 is a torus in MLP-Concat, and a disc in the other three (Figure 6).", evidence=FIGURE
)
def first_layer(topology: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        shapes = ("disc",) if architecture in THE_THREE else ("torus",)
        for depth, suffix in DEPTHS.items():
            networks = select(topology, architecture, depth)
            condition = f"{NAMES[architecture]} at depth {depth}"
            yield from _mostly(networks, planted, ("layer 1",), shapes, condition, architecture, suffix)


@claim_at_each_length(
    "M10",
    "Later layers are discs or circles, MLP-Concat's circles; logits are circles (Figure 6).",
    evidence=FIGURE,
)
def later_stages(topology: xr.Dataset, planted: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        shapes = ("disc", "circle") if architecture in THE_THREE else ("circle",)
        for depth in DEEP:
            networks = select(topology, architecture, depth)
            condition = f"the later layers of {NAMES[architecture]} at depth {depth}"
            part = (architecture, "later_layers", DEPTHS[depth])
            yield from _mostly(networks, planted, LATER, shapes, condition, *part)
        for depth, suffix in DEPTHS.items():
            networks = select(topology, architecture, depth)
            condition = f"the logits of {NAMES[architecture]} at depth {depth}"
            yield from _mostly(
                networks, planted, LOGITS, ("circle",), condition, architecture, "logits", suffix
            )


@claim_at_each_length(
    "M18", "Attention 1.0 has fewer later-layer discs than Attention 0.0 (Figure 6).", evidence=FIGURE
)
def fewer_discs(topology: xr.Dataset) -> Iterator[Finding]:
    pair = ("attention_0", "attention_1")
    for depth in DEEP:
        networks = select(topology.isel(network=topology.architecture.isin(pair).values), depth=depth)
        clusters, left_out = _clusters(networks, LATER)
        for method in METHODS:
            share = _share(clusters, networks[method.variable] == "disc").values
            discs = {name: share[networks.architecture.values == name] for name in pair}
            yield finding(
                networks,
                DEPTHS[depth],
                method.part,
                measure="Attention 0.0's share of discs among later-layer clusters, less Attention 1.0's",
                estimate=smallest_margin([(discs["attention_0"], discs["attention_1"])], SHARE_OF_FEW),
                criterion=above(0),
                primary=bool(method.part),
                condition=f"depth {depth}",
                controls=[reference(NAMES[name], discs[name], within=SHARE_OF_FEW) for name in pair],
                note=f"{method.note} {left_out}".strip(),
            )


def _clusters(networks: xr.Dataset, stages: tuple[str, ...]) -> tuple[xr.DataArray, str]:
    """Which clusters of these stages are judged, and a note that counts those left out."""
    return without_short_periods(networks, (networks.manifold != "") & networks.stage.isin(stages))


def _without_false_discs(clusters: xr.DataArray, shapes: xr.DataArray) -> tuple[xr.DataArray, str]:
    """Leave out the logits' discs, which the paper says are rings whose hole is too small for homology."""
    count = int((clusters & (shapes == "disc")).sum())
    note = f"Discs count neither way, as in the paper's Section 6: {count} of {int(clusters.sum())} clusters."
    return clusters & (shapes != "disc"), note if count else ""


def _share(clusters: xr.DataArray, chosen: xr.DataArray) -> xr.DataArray:
    """The share of each network's clusters that are chosen."""
    count = clusters.sum(["stage", "frequency"])
    return (clusters & chosen).sum(["stage", "frequency"]) / count.where(count > 0)


def _mostly(
    networks: xr.Dataset,
    planted: xr.Dataset,
    stages: tuple[str, ...],
    shapes: tuple[str, ...],
    condition: str,
    *part: str,
) -> Iterator[Finding]:
    """Test, by each method, that most clusters of these stages have one of these shapes."""
    clusters, left_out = _clusters(networks, stages)
    forms = networks.form.isin(["clock" if shape == "circle" else shape for shape in shapes])
    for method in METHODS:
        so_called = planted[method.on_planted].isin(shapes).values
        truly = planted.expected.isin(shapes).values
        judged, set_aside = clusters, ""
        if stages == LOGITS:
            judged, set_aside = _without_false_discs(clusters, networks[method.variable])
        yield finding(
            networks,
            *part,
            method.part,
            measure=f"share of clusters that are a {' or a '.join(shapes)}",
            estimate=over_networks(_share(judged, networks[method.variable].isin(shapes)), SHARE_OF_FEW),
            criterion=above(0.5),
            primary=bool(method.part),
            condition=condition,
            paper="most",
            controls=[
                Control("planted clouds of other shapes", Estimate(float(so_called[~truly].mean()))),
                Reference(
                    "planted clouds of that shape", Estimate(float(so_called[truly].mean())), at_least(0.9)
                ),
                reference("clusters with that form", _share(clusters, forms), within=SHARE_OF_FEW),
            ],
            note=" ".join(filter(None, (method.note, left_out, set_aside))),
        )
