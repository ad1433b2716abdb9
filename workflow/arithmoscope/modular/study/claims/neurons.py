"""Claims about single neurons and the embedding: M1, M15, M16, M17 and M19."""

from collections.abc import Iterator
from itertools import product

import xarray as xr

from arithmoscope.claims.claim import Finding, claim, control, reference
from arithmoscope.claims.criterion import above, at_least, below
from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.modular.study.claims.findings import (
    ADDITIVE,
    SUFFIXES,
    finding,
    first_layers,
    published_networks,
)
from arithmoscope.modular.study.selection import DEEP, NAMES, at_stage, select


@claim("M1", "First-layer neurons are simple (Fact 3.2).", evidence="neuron_fits")
def simple_neurons(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture, suffix, networks in first_layers(geometry):
        yield _simple(networks, architecture, suffix)


@claim("M19", "MLPs on one-hot inputs have simple neurons too (Fact 3.2).", evidence="factorisations")
def one_hot_neurons(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture in ("mlp_add", "mlp_concat"):
        yield _simple(select(at_stage(geometry, "layer 1"), architecture, population="one_hot"), architecture)


def _simple(networks: xr.Dataset, *part: str) -> Finding:
    return finding(
        networks,
        *part,
        measure="median R² of Eq. 4",
        estimate=over_networks(networks.simple_r2),
        criterion=at_least(0.9),
        paper="well approximated",
        controls=[control("untrained network", networks.untrained_simple_r2)],
    )


@claim("M15", "Only Attention 1.0 has second-order first-layer terms (Appendix F).", evidence="neuron_fits")
def second_order_in_layer_one(geometry: xr.Dataset) -> Iterator[Finding]:
    others = [architecture for architecture in NAMES if architecture != "attention_1"]
    for population, suffix in SUFFIXES.items():
        networks = select(at_stage(geometry, "layer 1"), population=population)
        share = {name: select(networks, name, population=population).second_order_share for name in NAMES}
        yield finding(
            networks,
            "attention_1",
            suffix,
            measure="its share of power at (f, ±f), less the next largest",
            estimate=smallest_margin((share["attention_1"], share[other]) for other in others),
            criterion=above(0),
            paper="a few neurons",
            controls=[reference("its own share", share["attention_1"])],
            note="This cannot fail unless its share is zero: by construction the others have none.",
        )
    for architecture, suffix, networks in first_layers(geometry, others):
        yield finding(
            networks,
            architecture,
            suffix,
            measure="share of power at (f, ±f)",
            estimate=over_networks(networks.second_order_share),
            criterion=below(0.01),
            paper="none",
            note=ADDITIVE,
        )


@claim("M16", "Embeddings are circles (Eq. 1).", evidence="figure_04_torus_to_circle")
def circular_embeddings(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        networks = select(geometry, architecture)
        yield finding(
            networks,
            architecture,
            measure="share of the embedding's power at the key frequencies",
            estimate=over_networks(networks.embedding_share),
            criterion=at_least(0.9),
            controls=[
                control("untrained network", networks.untrained_embedding_share),
                reference("with each key frequency's double", networks.doubled_share),
                reference("untrained, with those", networks.untrained_doubled_share),
                *(reference(name, own.embedding_share) for name, own in published_networks(geometry).items()),
            ],
        )


@claim("M17", "Later layers carry second-order terms (Fact 3.2).", evidence="neuron_fits")
def second_order_in_layer_two(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture, depth in product(NAMES, DEEP):
        networks = select(geometry, architecture, depth)
        first, second = (at_stage(networks, f"layer {layer}").second_order_share for layer in (1, 2))
        yield finding(
            networks,
            architecture,
            f"depth_{depth}",
            measure="share of power at (f, ±f) in layer 2, less that in layer 1",
            estimate=over_networks(second - first),
            criterion=above(0),
        )
