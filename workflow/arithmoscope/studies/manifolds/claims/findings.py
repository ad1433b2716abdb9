"""What the modular claims share: a finding's recipe and notes, and which networks and clusters count."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import wraps

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Claim, Control, Finding, Judge, Reference, claim
from arithmoscope.claims.criterion import Criterion, PapersNumber
from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.failures import cap_note, failure_note, group_of
from arithmoscope.studies.manifolds.names import NAMES, PUBLISHED
from arithmoscope.studies.manifolds.selection import ONE_OPTIMISER, OTHER_LENGTHS, as_main, at_stage, select

ADDITIVE = "by construction the first layer is a function of a plus one of b."
SHORTEST_PERIOD = 11  # the shortest prime at which a planted disc, circle and torus are all recognised


def claim_at_each_length(
    id: str, says: str, *, evidence: str, each_optimiser: bool = False
) -> Callable[[Judge], Claim]:
    """Declare a claim that is judged on the main networks, and again on those of any other length.

    With `each_optimiser`, the attention models that share one optimiser give conditions of their own.
    """

    def declare(judge: Judge) -> Claim:
        @wraps(judge)
        def at_each_length(*datasets: xr.Dataset) -> Iterator[Finding]:
            def again(population: str) -> list[Finding]:
                if not datasets[0].population.isin([population, f"{population}_one_hot"]).any():
                    return []
                results = judge(*(as_main(dataset, population) for dataset in datasets))
                return [result for result in results if result.estimate.networks or result.estimate.undefined]

            yield from judge(*(as_main(dataset, "main") for dataset in datasets))
            for population, variant in OTHER_LENGTHS.items():
                yield from (replace(result, variant=variant) for result in again(population))
            for result in again(ONE_OPTIMISER) if each_optimiser else ():
                condition = f"{result.condition}, with one optimiser"
                yield replace(result, part=f"{result.part}.{ONE_OPTIMISER}", condition=condition)

        return claim(id, says, evidence=evidence)(at_each_length)

    return declare


def finding(
    networks: xr.Dataset,
    *part: str,
    measure: str,
    estimate: Estimate,
    criterion: Criterion,
    primary: bool = True,
    condition: str = "",
    paper: str = "",
    number: PapersNumber | None = None,
    controls: Sequence[Control | Reference] = (),
    note: str = "",
    cannot_fail: str = "",
    unsettled: str = "",
) -> Finding:
    """A finding on these networks, which names their recipe and counts those that fell short.

    Its condition is by default the architecture that its `part` begins with.
    """
    count = networks.sizes["network"]
    wrong = int((networks.accuracy < 1).sum())
    # A group whose every seed failed leaves no trace among the networks, and the row without a number.
    groups = None if estimate.value is None else {group_of(str(name)) for name in networks.network.values}
    notes = [
        note,
        cap_note(networks),
        f"{wrong} of {count} networks get some pair wrong." if wrong else "",
        failure_note(networks, groups),
    ]
    return Finding(
        part=".".join(filter(None, part)),
        measure=measure,
        estimate=estimate,
        criterion=criterion,
        recipe="; ".join(dict.fromkeys(map(str, networks.recipe.values))),
        primary=primary,
        condition=condition or (NAMES.get(part[0], "") if part else ""),
        paper=paper,
        number=number,
        controls=tuple(controls),
        note=" ".join(filter(None, notes)),
        cannot_fail=cannot_fail,
        unsettled=unsettled,
    )


def first_layers(geometry: xr.Dataset, architectures: Iterable[str] = NAMES) -> dict[str, xr.Dataset]:
    """The first layer of each architecture's one-layer networks."""
    layer = at_stage(geometry, "layer 1")
    return {architecture: select(layer, architecture) for architecture in architectures}


def published_networks(dataset: xr.Dataset) -> dict[str, xr.Dataset]:
    """Zhong et al.'s Pizza and Clock by name, if the run has their checkpoints."""
    if not (dataset.population == "published").any():
        return {}
    return {name: select(dataset, architecture) for architecture, name in PUBLISHED.items()}


def without_short_periods(networks: xr.Dataset, clusters: xr.DataArray) -> tuple[xr.DataArray, str]:
    """The `clusters` whose period is long enough to show a shape, and a note that counts the rest."""
    modulus = networks.modulus.astype(int)
    short = modulus // np.gcd(modulus, networks.frequency.astype(int)) < SHORTEST_PERIOD
    count = int((clusters & short).sum())
    note = f"Left out for a period under {SHORTEST_PERIOD}: {count} of {int(clusters.sum())} clusters."
    return clusters & ~short, note if count else ""
