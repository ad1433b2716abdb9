"""A finding from one number per painter, with what its training recipe means for the verdict."""

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Control, Finding, Reference
from arithmoscope.claims.criterion import Criterion
from arithmoscope.claims.estimate import Estimate, over_networks

VERSIONS = ("as_published", "controlled")


def finding(
    part: str,
    measure: str,
    values: xr.DataArray,
    criterion: Criterion,
    *controls: Control | Reference,
    paper: str = "",
    note: str = "",
) -> Finding:
    """`values` has one number per network, and their `recipe` as a coordinate."""
    recipes, estimate = np.unique(values["recipe"]).tolist(), over_networks(values)
    if "best" in recipes:
        controls, estimate = (Reference("on the recipe best", estimate), *controls), Estimate(None)
        note = f"No verdict rests on the recipe best, which augments the digits. {note}".strip()
    return Finding(
        part=part,
        measure=measure,
        estimate=estimate,
        criterion=criterion,
        recipe=", ".join(recipes),
        paper=paper,
        controls=controls,
        note=note,
    )


def control(name: str, values: xr.DataArray) -> Control:
    return Control(name, over_networks(values))


def reference(name: str, values: xr.DataArray, must: Criterion | None = None) -> Reference:
    return Reference(name, over_networks(values), must)


def lead(first: xr.Dataset, second: xr.Dataset) -> xr.DataArray:
    """Points of accuracy by which `first` leads `second`, for each seed that both have."""
    one, other = xr.align(*(networks.swap_dims(network="seed") for networks in (first, second)), join="inner")
    difference = one["accuracy"].sel(measure="answer").values - other["accuracy"].sel(measure="answer").values
    recipe = np.where(other["recipe"] == "best", "best", one["recipe"])
    return xr.DataArray(difference, {"seed": one["seed"].values, "recipe": ("seed", recipe)}, "seed")
