"""Claims about single neurons and the embedding: M1, M15, M16, M17 and M19."""

from collections.abc import Iterator
from itertools import product

import xarray as xr

from arithmoscope.claims.claim import Finding, control, reference
from arithmoscope.claims.criterion import above, at_least, below
from arithmoscope.claims.effects import with_effect
from arithmoscope.claims.estimate import by_construction, over_networks
from arithmoscope.claims.intervals import SHARE, Range
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.studies.manifolds.claims.findings import (
    ADDITIVE,
    claim_at_each_length,
    finding,
    first_layers,
    published_networks,
)
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import DEEP, at_stage, select

FITS = "neuron_fits"
CHANGE_IN_SHARE = Range(-1, 1)


@claim_at_each_length("M1", "First-layer neurons are simple (Fact 3.2).", evidence=FITS)
def simple_neurons(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture, networks in first_layers(geometry).items():
        yield from with_effect(_simple(networks, architecture))


@claim_at_each_length(
    "M19", "MLPs on one-hot inputs have simple neurons too (Fact 3.2).", evidence="factorisations"
)
def one_hot_neurons(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture in ("mlp_add", "mlp_concat"):
        networks = select(at_stage(geometry, "layer 1"), architecture, population="one_hot")
        yield from with_effect(_simple(networks, architecture))


def _simple(networks: xr.Dataset, architecture: str) -> Finding:
    return finding(
        networks,
        architecture,
        measure="median R² of Eq. 4",
        estimate=over_networks(networks.simple_r2, SHARE),
        criterion=at_least(0.9),
        paper="well approximated",
        controls=[control("untrained network", networks.untrained_simple_r2, SHARE)],
    )


@claim_at_each_length(
    "M15", "Only Attention 1.0 has second-order first-layer terms (Appendix F).", evidence=FITS
)
def second_order_in_layer_one(geometry: xr.Dataset) -> Iterator[Finding]:
    others = first_layers(geometry)
    learned = others.pop("attention_1")
    yield finding(
        select(geometry),
        "attention_1",
        measure="its share of power at (f, ±f), less the next largest",
        estimate=smallest_margin(
            (learned.second_order_share, other.second_order_share) for other in others.values()
        ),
        criterion=above(0),
        cannot_fail="by construction the others have no such terms, so any share is the largest.",
    )
    stated = finding(
        select(geometry, "attention_1"),
        "attention_1",
        "own",
        measure="share of power at (f, ±f)",
        estimate=over_networks(learned.second_order_share, SHARE),
        criterion=above(0),
        paper="a few neurons",
        controls=[control("untrained network", learned.untrained_second_order_share, SHARE)],
    )
    yield from with_effect(stated)
    for architecture, networks in others.items():
        yield finding(
            networks,
            architecture,
            measure="share of power at (f, ±f)",
            estimate=by_construction(networks.second_order_share),
            criterion=below(0.01),
            paper="none",
            cannot_fail=ADDITIVE,
        )


@claim_at_each_length("M16", "Embeddings are circles (Eq. 1).", evidence="figure_04_torus_to_circle")
def circular_embeddings(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture in NAMES:
        networks = select(geometry, architecture)
        references = {
            "with each key frequency's double": networks.doubled_share,
            "untrained, with those": networks.untrained_doubled_share,
            **{name: checkpoint.embedding_share for name, checkpoint in published_networks(geometry).items()},
        }
        stated = finding(
            networks,
            architecture,
            measure="share of the embedding's power at the key frequencies",
            estimate=over_networks(networks.embedding_share, SHARE),
            criterion=at_least(0.9),
            controls=[
                control("untrained network", networks.untrained_embedding_share, SHARE),
                *(reference(name, values, within=SHARE) for name, values in references.items()),
            ],
        )
        yield from with_effect(stated)


@claim_at_each_length("M17", "Later layers carry second-order terms (Fact 3.2).", evidence=FITS)
def second_order_in_layer_two(geometry: xr.Dataset) -> Iterator[Finding]:
    for architecture, depth in product(NAMES, DEEP):
        networks = select(geometry, architecture, depth)
        first, second = (at_stage(networks, f"layer {layer}") for layer in (1, 2))
        untrained = second.untrained_second_order_share - first.untrained_second_order_share
        yield finding(
            networks,
            architecture,
            f"depth_{depth}",
            measure="share of power at (f, ±f) in layer 2, less that in layer 1",
            estimate=over_networks(second.second_order_share - first.second_order_share, CHANGE_IN_SHARE),
            criterion=above(0),
            condition=f"{NAMES[architecture]} at depth {depth}",
            controls=[control("untrained network", untrained, CHANGE_IN_SHARE)],
            cannot_fail="" if architecture == "attention_1" else ADDITIVE,
        )
        yield finding(
            networks,
            architecture,
            f"depth_{depth}",
            "controlled",
            measure="share of power at (f, ±f) in layer 2, less that before training",
            estimate=over_networks(
                second.second_order_share - second.untrained_second_order_share, CHANGE_IN_SHARE
            ),
            criterion=above(0),
            primary=architecture != "attention_1",  # where the row above cannot fail
            condition=f"{NAMES[architecture]} at depth {depth}",
        )
