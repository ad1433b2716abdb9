"""A finding from one number per painter, with what its training recipe means for the verdict."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps

import numpy as np
import xarray as xr

from arithmoscope.claims.claim import Claim, Control, Finding, Judge, Reference, claim
from arithmoscope.claims.criterion import Criterion, PapersNumber
from arithmoscope.claims.estimate import Estimate, over_networks
from arithmoscope.claims.failures import failure_note
from arithmoscope.claims.intervals import UNBOUNDED, Range
from arithmoscope.studies.painting.selection import select_painters

JOINT, PHASED, ONE_LAYER = ("joint",), ("phased",), ("ablation_v3_one_layer",)
VERSIONS = ("as_published", "controlled")


def claim_on(groups: tuple[str, ...], id: str, says: str, *, evidence: str) -> Callable[[Judge], Claim]:
    """Declare a claim about these groups of painters, each of whose rows ends with their `caveats`."""

    def declare(judge: Judge) -> Claim:
        @wraps(judge)
        def with_caveats(*datasets: xr.Dataset) -> Iterator[Finding]:
            caveat = caveats(datasets[0], groups)
            return (replace(row, note=f"{row.note} {caveat}".strip()) for row in judge(*datasets))

        return claim(id, says, evidence=evidence)(with_caveats)

    return declare


def caveats(dataset: xr.Dataset, groups: tuple[str, ...]) -> str:
    """Whether a phased painter is out of the paper's regime, and which painters are missing."""
    phased = select_painters(dataset, "phased")
    short = "phased" in groups and phased.get("short_embeddings", phased["recipe"] == "pooled").any()
    rescaled = "The phased painter's embeddings are rescaled so that ‖W‖ ≈ ‖x‖, unlike the paper's."
    by_any_recipe = [f"{group}{recipe}" for group in groups for recipe in ("", "_paper", "_pooled")]
    return f"{rescaled if short else ''} {failure_note(dataset, by_any_recipe)}".strip()


def finding(
    part: str,
    measure: str,
    values: xr.DataArray,
    criterion: Criterion,
    *controls: Control | Reference,
    within: Range = UNBOUNDED,
    primary: bool | None = None,
    condition: str = "",
    paper: str = "",
    number: PapersNumber | None = None,
    note: str = "",
    estimate: Estimate | None = None,
) -> Finding:
    """A finding from `values`, which has one number per network, with their `recipe`.

    `estimate` replaces their mean. By default a row is primary unless it is the `controlled` version of the
    paper's measure.
    """
    recipes = np.unique(values["recipe"]).tolist()
    estimate = estimate or over_networks(values, within)
    if "best" in recipes:
        controls = (Reference("on the recipe best", estimate), *controls)
        estimate = Estimate(None)
        note = f"No judgement rests on the recipe best, which augments the digits. {note}".strip()
    return Finding(
        part=part,
        measure=measure,
        estimate=estimate,
        criterion=criterion,
        recipe="; ".join(recipes),
        primary=not part.endswith("controlled") if primary is None else primary,
        condition=condition,
        paper=paper,
        number=number,
        controls=controls,
        note=note,
    )


def on_another_painter(row: Finding) -> Finding:
    """Report a measure of Figure 3 or 4 on a painter that those figures do not show."""
    note = (
        "The author's script draws this from the joint painter with one layer, so this row decides nothing."
    )
    return replace(row, primary=False, note=f"{note} {row.note}".strip())


def lead(first: xr.Dataset, second: xr.Dataset) -> xr.DataArray:
    """Points of accuracy by which `first` leads `second`, for each seed that both have."""
    first, second = xr.align(first.swap_dims(network="seed"), second.swap_dims(network="seed"), join="inner")
    first_accuracy = first["accuracy"].sel(measure="answer").values
    second_accuracy = second["accuracy"].sel(measure="answer").values
    difference = first_accuracy - second_accuracy
    # The difference is by the paper's recipe only if both sides are, and by `best` if either is.
    by_second = (first["recipe"] == "paper") | (second["recipe"] == "best")
    recipe = np.where(by_second, second["recipe"], first["recipe"])
    return xr.DataArray(difference, {"seed": first["seed"].values, "recipe": ("seed", recipe)}, "seed")
