"""What the modular claims share: a finding's recipe and notes, and which networks and clusters count."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference
from arithmoscope.claims.criterion import Criterion
from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.failures import failure_note, group_of
from arithmoscope.modular.study.selection import NAMES, PUBLISHED, at_stage, select

# Stopping on purity could decide a claim about purity, so those are also judged on networks that never stop.
SUFFIXES = {"main": "", "full_length": "all_epochs"}  # the end of a row's id, by population
ADDITIVE = "This cannot fail: by construction the layer is a function of a plus one of b."
SHORTEST_PERIOD = 11  # the shortest prime at which a planted disc, circle and torus are all recognised


def finding(
    networks: xr.Dataset,
    *part: str,
    measure: str,
    estimate: Estimate,
    criterion: Criterion,
    paper: str = "",
    controls: Sequence[Control | Reference] = (),
    note: str = "",
    unsettled: str = "",
) -> Finding:
    """A finding on these networks, which names their recipe and counts those that fell short."""
    count, capped, wrong = (
        networks.sizes["network"],
        int(networks.capped.sum()),
        int((networks.accuracy < 1).sum()),
    )
    # A group whose every seed failed leaves no trace among the networks, and the row without a number.
    groups = None if estimate.value is None else {group_of(str(name)) for name in networks.network.values}
    notes = [
        note,
        f"{capped} of {count} networks ended at the cap with the stopping rule unmet." if capped else "",
        f"{wrong} of {count} networks get some pair wrong." if wrong else "",
        failure_note(networks, groups),
    ]
    return Finding(
        part=".".join(filter(None, part)),
        measure=measure,
        estimate=estimate,
        criterion=criterion,
        recipe="; ".join(dict.fromkeys(map(str, networks.recipe.values))),
        paper=paper,
        controls=tuple(controls),
        note=" ".join(filter(None, notes)),
        unsettled=unsettled,
    )


def first_layers(
    geometry: xr.Dataset, architectures: Iterable[str] = NAMES
) -> Iterator[tuple[str, str, xr.Dataset]]:
    """Each architecture's one-layer networks, stopped and unstopped, after the two parts of a row's id."""
    layer = at_stage(geometry, "layer 1")
    for architecture in architectures:
        for population, suffix in SUFFIXES.items():
            yield architecture, suffix, select(layer, architecture, population=population)


def published_networks(dataset: xr.Dataset) -> dict[str, xr.Dataset]:
    """Zhong et al.'s Pizza and Clock by name, if the run has their checkpoints."""
    configured = PUBLISHED if (dataset.population == "published").any() else {}
    return {name: select(dataset, own) for own, name in configured.items()}


def without_short_periods(networks: xr.Dataset, clusters: xr.DataArray) -> tuple[xr.DataArray, str]:
    """The `clusters` whose period is long enough to show a shape, and a note that counts the rest."""
    modulus = networks.modulus.astype(int)
    short = modulus // np.gcd(modulus, networks.frequency.astype(int)) < SHORTEST_PERIOD
    count = int((clusters & short).sum())
    note = f"Left out for a period under {SHORTEST_PERIOD}: {count} of {int(clusters.sum())} clusters."
    return clusters & ~short, note if count else ""
