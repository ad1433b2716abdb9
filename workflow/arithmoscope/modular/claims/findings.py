"""What the modular claims share: a finding's recipe and notes, and the margin of an ordering."""

import json
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from arithmoscope.claims.claim import Control, Finding, Reference
from arithmoscope.claims.criterion import Criterion
from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL, Estimate
from arithmoscope.modular.analyses.selection import NAMES, at_stage, select

# Stopping on purity could decide a claim about purity, so those are also judged on networks that never stop.
RECIPES = {"main": "", "full_length": "all_epochs"}


def finding(
    networks: xr.Dataset,
    *part: str,
    measure: str,
    estimate: Estimate,
    criterion: Criterion,
    paper: str = "",
    controls: Sequence[Control | Reference] = (),
    note: str = "",
) -> Finding:
    """A finding on these networks, which names their recipe and counts those that fell short."""
    count, capped, wrong = (
        networks.sizes["network"],
        int(networks.capped.sum()),
        int((networks.accuracy < 1).sum()),
    )
    folders = {str(name).rpartition("/")[0] for name in networks.network.values}
    missing = sum(
        name.rpartition("/")[0] in folders for name in json.loads(networks.attrs.get("failures", "{}"))
    )
    notes = [
        note,
        f"{capped} of {count} networks ended at the cap with the stopping rule unmet." if capped else "",
        f"{wrong} of {count} networks get some pair wrong." if wrong else "",
        f"{missing} more failed or were excluded." if missing else "",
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
    )


def first_layers(
    geometry: xr.Dataset, architectures: Iterable[str] = NAMES
) -> Iterator[tuple[str, str, xr.Dataset]]:
    """Each architecture's one-layer networks under each recipe, after the two parts of their row's id."""
    layer = at_stage(geometry, "layer 1")
    for architecture in architectures:
        for population, suffix in RECIPES.items():
            yield architecture, suffix, select(layer, architecture, population=population)


def smallest_margin(orderings: Iterable[tuple[ArrayLike, ArrayLike]]) -> Estimate:
    """The least by which a first population's mean exceeds its second's, each given as a number a network.

    Each difference has Welch's t interval. All are positive only if all their lower ends are, so the
    interval of the smallest runs from the least lower end to the least upper end.
    """
    every = [np.asarray(side, dtype=float) for ordering in orderings for side in ordering]
    sides = [values[np.isfinite(values)] for values in every]
    sizes = np.array([len(values) for values in sides])
    networks, undefined = int(sizes.min()), max(int((~np.isfinite(values)).sum()) for values in every)
    if not networks:
        return Estimate(None, undefined=undefined)
    means = np.array([values.mean() for values in sides])
    margins = means[::2] - means[1::2]
    if networks < FEWEST_FOR_INTERVAL:
        return Estimate(float(margins.min()), networks=networks, undefined=undefined)
    errors = np.array([values.var(ddof=1) for values in sides]) / sizes
    variance, spread = (terms[::2] + terms[1::2] for terms in (errors, errors**2 / (sizes - 1)))
    freedom = np.divide(variance**2, spread, out=np.ones_like(spread), where=spread > 0)
    half = stdtrit(freedom, 0.975) * np.sqrt(variance)
    value, low, high = (float((margins + sign * half).min()) for sign in (0, -1, 1))
    return Estimate(value, low, high, networks, undefined)
