"""Claims about where first-layer neurons fire: M5 to M8."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, control
from arithmoscope.claims.criterion import above, below
from arithmoscope.claims.effects import reported, with_effect
from arithmoscope.claims.estimate import by_construction, over_networks
from arithmoscope.claims.intervals import POSITIVE
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.studies.manifolds.claims.findings import claim_at_each_length, finding
from arithmoscope.studies.manifolds.claims.orderings import rank_findings
from arithmoscope.studies.manifolds.names import NAMES
from arithmoscope.studies.manifolds.selection import THE_THREE, select

SYMMETRIC = "by construction MLP-Add treats a and b alike, so its two phases are equal."
RAW = "Raw coordinates."
REMAPPED = "Remapped coordinates."
CORRECTED = "Raw coordinates, with Appendix G.1 corrected."
MISPRINTED = "Appendix G.1 as printed misses planted phases, so its corrected form has a row too."
# The ways to find a neuron's phase in raw coordinates, by the note of their rows.
ESTIMATORS = {
    RAW: "the maximum",
    MISPRINTED: "the authors' centre of mass",
    CORRECTED: "the corrected centre of mass",
}


@claim_at_each_length(
    "M5",
    "MLP-Add and both attention models fire near a = b, and MLP-Concat evenly (Figure 3).",
    evidence="figure_03_summed_activations",
)
def diagonal_activation(geometry: xr.Dataset) -> Iterator[Finding]:
    measure = "summed activation near the diagonal over that farthest from it"
    for architecture in NAMES:
        networks = select(geometry, architecture)
        even = architecture not in THE_THREE
        stated = finding(
            networks,
            architecture,
            measure=measure,
            estimate=over_networks(networks.diagonal_ratio, POSITIVE),
            criterion=below(1.25) if even else above(2),
            controls=[
                control("untrained network", networks.untrained_diagonal_ratio, POSITIVE, should_hold=even)
            ],
        )
        yield from [reported(stated)] if even else with_effect(stated)
    ratios = {name: select(geometry, name).diagonal_ratio for name in NAMES}
    yield finding(
        select(geometry),
        "mlp_concat",
        "effect",
        measure=f"{measure}, by how much it is lower than in each of the other three",
        estimate=smallest_margin((ratios[name], ratios["mlp_concat"]) for name in THE_THREE),
        criterion=above(0),
    )


@claim_at_each_length(
    "M6",
    "Phases align in MLP-Add and both attention models, and not in MLP-Concat (Figures 5 and 7).",
    evidence="figure_07_torus_distances",
)
def aligned_phases(geometry: xr.Dataset) -> Iterator[Finding]:
    measure = "mean torus distance over that of uniform phases"
    distances = {name: _distances(select(geometry, name)) for name in NAMES}
    for architecture, by_method in distances.items():
        free = architecture not in THE_THREE
        symmetric = architecture == "mlp_add"
        for (part, note), (distance, shuffled, untrained) in by_method.items():
            condition = f"{NAMES[architecture]}, by {ESTIMATORS.get(note, 'remapped phases')}"
            stated = finding(
                select(geometry, architecture),
                architecture,
                part,
                measure=measure,
                estimate=by_construction(distance) if symmetric else over_networks(distance, POSITIVE),
                criterion=above(0.75) if free else below(0.25),
                primary=note in (RAW, CORRECTED),  # by the misprint, even planted networks would fail
                condition=condition,
                controls=[
                    control("phases shuffled between neurons", shuffled, POSITIVE, should_hold=free),
                    control("untrained network", untrained, POSITIVE, should_hold=free),
                ],
                note=note,
                cannot_fail=SYMMETRIC if symmetric else "",
            )
            yield from [reported(stated)] if free or symmetric else with_effect(stated)
            if free:
                yield finding(
                    select(geometry),
                    stated.part,
                    "effect",
                    measure=f"{measure}, by how much it is higher than in each of the other three",
                    estimate=smallest_margin(
                        (distance, distances[name][part, note][0]) for name in THE_THREE
                    ),
                    criterion=above(0),
                    primary=stated.primary,
                    condition=condition,
                    note=note,
                )


def _distances(networks: xr.Dataset) -> dict[tuple[str, str], tuple[xr.DataArray, ...]]:
    """The distance and its two controls, by each method's part of a row's id and its note."""
    peak = networks.sel(estimator="maximum")
    centre = networks.sel(estimator="centre_of_mass")
    return {
        ("maximum.as_published", RAW): _paired(peak, "raw_distance"),
        ("maximum", REMAPPED): _remapped(peak),
        ("centre_of_mass.as_published", MISPRINTED): _paired(networks, "printed_distance"),
        ("centre_of_mass.corrected", CORRECTED): _paired(centre, "raw_distance"),
        ("centre_of_mass.controlled", REMAPPED): _remapped(centre),
    }


def _paired(networks: xr.Dataset, variable: str) -> tuple[xr.DataArray, ...]:
    """The distance, then its shuffled and its untrained control."""
    trained = networks[variable]
    untrained = networks[f"untrained_{variable}"]
    return trained.sel(pairing="own"), trained.sel(pairing="shuffled"), untrained.sel(pairing="own")


def _remapped(networks: xr.Dataset) -> tuple[xr.DataArray, ...]:
    """The distance in remapped coordinates, then its shuffled and its untrained control."""
    return networks.torus_distance, networks.shuffled_distance, networks.untrained_torus_distance


@claim_at_each_length(
    "M7",
    "The attention pair has the closest PADs, and the two MLPs the farthest (Table 1).",
    evidence="table_1",
    each_optimiser=True,
)
def closest_pads(geometry: xr.Dataset, discrepancies: xr.Dataset) -> Iterator[Finding]:
    return _each_way(geometry, discrepancies, "pad", "wrapping", "Whole networks, and a kernel that wraps.")


@claim_at_each_length(
    "M8",
    "The same holds for the distributions of torus distance (Table 2).",
    evidence="table_2",
    each_optimiser=True,
)
def closest_distances(geometry: xr.Dataset, discrepancies: xr.Dataset) -> Iterator[Finding]:
    return _each_way(geometry, discrepancies, "distance", "plain", "Whole networks.")


def _each_way(
    geometry: xr.Dataset, discrepancies: xr.Dataset, quantity: str, kernel: str, controlled: str
) -> Iterator[Finding]:
    """Rank the pairs as published, as corrected, and with our controls, whose note is `controlled`."""
    networks = select(geometry)
    pooled = discrepancies.sel(kernel="plain", unit="points")
    for estimator, version, name, note in (
        ("maximum", "as_published", f"raw_{quantity}_maximum", RAW),
        ("centre_of_mass", "as_published", f"printed_{quantity}", MISPRINTED),
        ("centre_of_mass", "corrected", f"raw_{quantity}_centre_of_mass", CORRECTED),
    ):
        table = pooled.sel(quantity=name)
        yield from rank_findings(
            networks, table, estimator, version, condition=ESTIMATORS[note], note=f"{note} Neurons pooled."
        )
    for estimator in map(str, geometry.estimator.values):
        table = discrepancies.sel(quantity=f"{quantity}_{estimator}", kernel=kernel, unit="networks")
        note = f"{REMAPPED} {controlled}"
        yield from rank_findings(
            networks, table, estimator, "controlled", condition="remapped phases", primary=False, note=note
        )
