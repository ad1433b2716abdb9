"""What the variants of Table 1, and training in phases, cost (Sections 3 and 4.2)."""

from collections.abc import Iterator
from itertools import pairwise

import xarray as xr

from arithmoscope.claims.claim import Finding, claim
from arithmoscope.claims.criterion import above, at_least, between
from arithmoscope.painting import published
from arithmoscope.painting.claims.findings import control, finding, lead, reference
from arithmoscope.painting.selection import among


def _budget(networks: xr.Dataset, who: str = "Each variant") -> str:
    return f"{who} had {networks['steps'].item(0):,} steps." if networks.sizes["network"] else ""


@claim("P5", "v3 beats v1, which beats v2, which beats v3 with pixel MSE", evidence="table_1")
def order(performance: xr.Dataset) -> Iterator[Finding]:
    margins = {
        f"{better} less {worse}": lead(
            among(performance, "ablation", better), among(performance, "ablation", worse)
        )
        for better, worse in pairwise(published.TABLE_1)
    }
    yield finding(
        "",
        "smallest margin in that order (points)",
        xr.concat([*margins.values()], "margin", join="inner", coords="minimal", compat="override").min(
            "margin"
        ),
        above(0),
        *(reference(name, margin) for name, margin in margins.items()),
        paper="2.41",
        note=_budget(among(performance, "ablation")),
    )


@claim("P6", "removing the slot heads alone costs 34 points", evidence="table_1")
def slot_heads(performance: xr.Dataset) -> Iterator[Finding]:
    full = among(performance, "ablation")
    cost = {
        name: lead(full, among(performance, "ablation", name))
        for name in ("v3_no_slots", "v3_mse_slots", "v3_mse")
    }
    yield finding(
        "",
        "OCR lost without the slot heads (points)",
        cost["v3_no_slots"],
        at_least(17),
        control("pixel loss changed alone", cost["v3_mse_slots"]),
        reference("both changed, as in Table 1", cost["v3_mse"]),
        paper="34",
        note=_budget(full),
    )


@claim("P24", "with pixel MSE the decoder leaves the tens blank", evidence="errors")
def blank_tens(performance: xr.Dataset) -> Iterator[Finding]:
    mse, full = (among(performance, "ablation", name) for name in ("v3_mse", "v3"))
    yield finding(
        "",
        "errors on two-digit results that are read as one digit (%)",
        mse["error_share"].sel(kind="tens_blank"),
        above(50),
        control("v3", full["error_share"].sel(kind="tens_blank")),
        note=_budget(mse),
    )


@claim("P27", "training in phases costs about 8 points", evidence="table_1")
def phasing(performance: xr.Dataset) -> Iterator[Finding]:
    phased, one_layer = among(performance, "phased"), among(performance, "ablation", "v3_one_layer")
    yield finding(
        "",
        "OCR lost against a joint one-layer painter (points)",
        lead(one_layer, phased),
        between(4, 12),
        control("against the joint two-layer painter", lead(among(performance, "joint"), phased)),
        paper="8.13, against two layers",
        note=_budget(one_layer, "The joint one-layer painter"),
    )
