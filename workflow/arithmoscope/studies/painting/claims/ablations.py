"""What the variants of Table 1, and training in phases, cost (Sections 3 and 4.2)."""

from collections.abc import Iterator
from itertools import pairwise

import xarray as xr

from arithmoscope.claims.claim import Finding, control, reference
from arithmoscope.claims.criterion import above, paper_has, paper_reaches
from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.intervals import PERCENT
from arithmoscope.claims.margin import smallest_margin
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.claims.findings import JOINT, ONE_LAYER, PHASED, claim_on, finding, lead
from arithmoscope.studies.painting.selection import select_painters

CHANGED = ("v3_no_slots", "v3_mse_slots", "v3_mse")


def _groups(*variants: str) -> tuple[str, ...]:
    return tuple(f"ablation_{name}" for name in variants)


def _budget(networks: xr.Dataset, who: str) -> str:
    return f"{who} had {networks['steps'].item(0):,} steps." if networks.sizes["network"] else ""


def _terms(performance: xr.Dataset) -> str:
    """What the variants were trained with, which can favour v3."""
    variants = performance.isel(network=(performance["population"] == "ablation").values)
    budget = _budget(variants, "Each variant")
    if "pooled" in variants["recipe"].values:
        return f"{budget} On the pooled recipe all inherit settings tuned on v3."
    return budget


@claim_on(
    _groups(*published.TABLE_1),
    "P5",
    "v3 beats v1, which beats v2, which beats v3 with pixel MSE",
    evidence="table_1",
)
def order(performance: xr.Dataset) -> Iterator[Finding]:
    accuracy = {
        name: select_painters(performance, "ablation", name)["accuracy"].sel(measure="answer")
        for name in published.TABLE_1
    }
    everyone = xr.concat([*accuracy.values()], "network")
    yield finding(
        "",
        "smallest margin between means in that order (points)",
        everyone,
        above(0),
        primary=False,
        paper="2.41",
        note=_terms(performance),
        estimate=smallest_margin((accuracy[better], accuracy[worse]) for better, worse in pairwise(accuracy)),
    )
    for better, worse in pairwise(accuracy):
        yield finding(
            f"{better}_over_{worse}",
            "the lead in mean accuracy (points)",
            xr.concat([accuracy[better], accuracy[worse]], "network"),
            above(0),
            condition=f"{better} over {worse}",
            paper=f"{published.TABLE_1[better] - published.TABLE_1[worse]:.4g}",
            note=_terms(performance),
            estimate=smallest_margin([(accuracy[better], accuracy[worse])]),
        )


@claim_on(_groups("v3", *CHANGED), "P6", "removing the slot heads alone costs 34 points", evidence="table_1")
def slot_heads(performance: xr.Dataset) -> Iterator[Finding]:
    full = select_painters(performance, "ablation")
    cost = {name: lead(full, select_painters(performance, "ablation", name)) for name in CHANGED}
    yield finding(
        "",
        "OCR lost without the slot heads (points)",
        cost["v3_no_slots"],
        paper_reaches(34, 0.5),
        control("pixel loss changed alone", cost["v3_mse_slots"]),
        reference("both changed, as in Table 1", cost["v3_mse"]),
        note=_terms(performance),
    )


@claim_on(
    _groups("v3_mse", "v3"), "P24", "with pixel MSE the decoder leaves the tens blank", evidence="errors"
)
def blank_tens(performance: xr.Dataset) -> Iterator[Finding]:
    mse, full = (select_painters(performance, "ablation", name) for name in ("v3_mse", "v3"))
    yield finding(
        "",
        "errors on two-digit results that are read as one digit (%)",
        mse["error_share"].sel(kind="tens_blank"),
        above(50),
        control("v3", full["error_share"].sel(kind="tens_blank"), PERCENT),
        reference("v3-MSE's OCR accuracy (%)", mse["accuracy"].sel(measure="answer"), within=PERCENT),
        within=PERCENT,
        note=_terms(performance),
    )


@claim_on(
    (*ONE_LAYER, *PHASED, *JOINT),
    "P27",
    "training in phases costs about 8 points",
    evidence="table_1",
)
def phasing(performance: xr.Dataset) -> Iterator[Finding]:
    phased = select_painters(performance, "phased")
    one_layer = select_painters(performance, "ablation", "v3_one_layer")
    depths_differ = len({*phased["depth"].values, *one_layer["depth"].values}) > 1
    notes = []
    if depths_differ:
        notes.append("The phased painter's trunk has another depth, so the two are not compared.")
    notes.append(_budget(one_layer, "The joint one-layer painter"))
    notes.append(_budget(phased, "Over its three phases, the phased painter"))
    if "pooled" in phased["recipe"].values:
        notes.append(
            "On the pooled recipe the phases have their own tuning, and the other side inherits v3's."
        )
    for part, joint, layers in (
        ("", one_layer, "one"),
        ("two_layers", select_painters(performance, "joint"), "two"),
    ):
        ahead, behind = (side["accuracy"].sel(measure="answer") for side in (joint, phased))
        yield finding(
            part,
            f"mean OCR lost against the joint painters with {layers} layer{'s' if part else ''} (points)",
            xr.concat([ahead, behind], "network"),
            above(0),
            primary=not part,  # the paper's 8 points also remove a layer
            paper="" if part else "about 8, against two layers",
            number=paper_has(8.13) if part else None,
            note=" ".join(filter(None, notes)),
            estimate=Estimate(None) if depths_differ and not part else smallest_margin([(ahead, behind)]),
        )
