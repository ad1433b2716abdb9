"""Operator circuits: tags, knock-outs and steering (Section 7)."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, control, reference
from arithmoscope.claims.criterion import above, at_least, at_most, below, between
from arithmoscope.claims.intervals import SHARE, Range, percent_of
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.claims.findings import PHASED, VERSIONS, claim_on, finding
from arithmoscope.studies.painting.selection import SIGN


def _untagged_note(knockout: xr.Dataset) -> str:
    count = int((knockout["tagged"] == 0).sum())
    return f"No unit is tagged {SIGN[knockout['target'].item()]} in {count} of the networks." if count else ""


def _circuit(knockouts: xr.Dataset, target: str) -> xr.Dataset:
    """The knock-outs of one operator's units.

    With no tagged units there is no circuit: zeroing none has a Spec of 0, and so has its null.
    """
    knockout = knockouts.sel(target=target)
    without_units = {"specificity": 0, "small_specificity": 0, "threshold": 0, "p_value": 1}
    return knockout.assign(
        {name: knockout[name].where(knockout["tagged"] > 0, value) for name, value in without_units.items()}
    )


def _against_null(part: str, knockout: xr.Dataset, specific: bool = True) -> Finding:
    """Judge ROW's specificity against its null: above it if `specific`, and otherwise not."""
    excess = knockout["small_specificity"] - knockout["threshold"]
    return finding(
        part,
        f"Spec of ROW on {SIGN[knockout['target'].item()]}, less its null's 95th percentile (points)",
        excess.sel(intervention="ROW"),
        above(0) if specific else at_most(0),
        control("a random subset", excess.sel(intervention="RANDOM"), should_hold=not specific),
        reference("p", knockout["p_value"].sel(intervention="ROW"), within=SHARE),
        primary=True,  # the criteria of P13, P15 and P25 name the null
        note=_untagged_note(knockout),
    )


@claim_on(
    PHASED, "P12", "123 of 256 units are tagged with an operator", evidence="figure_06_prototype_gallery"
)
def tagged(prototypes: xr.Dataset) -> Iterator[Finding]:
    real, random = (100 * (prototypes[name] >= 0).mean("unit") for name in ("tag", "random_tag"))
    within = percent_of(prototypes.sizes["unit"])
    yield finding(
        "",
        "tagged units (%)",
        real,
        between(25, 75),
        control("random rows", random, within),
        within=within,
        paper="48.0",
    )


@claim_on(PHASED, "P13", "zeroing the rows tagged × is specific to ×", evidence="figure_08_knockouts")
def times_circuit(knockouts: xr.Dataset) -> Iterator[Finding]:
    times = _circuit(knockouts, "times")
    yield finding(
        "as_published",
        "Spec of ROW on × (points)",
        times["specificity"].sel(intervention="ROW"),
        at_least(17),
        control("one RANDOM draw", times["specificity"].sel(intervention="RANDOM")),
        paper=str(published.SPECIFICITY["times", "ROW"]),
        note=_untagged_note(times),
    )
    yield _against_null("controlled", times)


@claim_on(
    PHASED,
    "P14",
    "zeroing only their operator slot does most of that, and little else",
    evidence="figure_08_knockouts",
)
def operator_slot(knockouts: xr.Dataset) -> Iterator[Finding]:
    times = _circuit(knockouts, "times")
    slot = times["change"].sel(intervention="SLOT")
    random = times["null_change"].sel(edit="SLOT")

    def share(change: xr.DataArray, beside: str) -> xr.DataArray:
        row = times[beside].sel(intervention="ROW", operator="times")
        return (100 * change.sel(operator="times") / row.where(row < 0)).where(times["tagged"] > 0, 0)

    def collateral(change: xr.DataArray) -> xr.DataArray:
        return -change.drop_sel(operator="times").min("operator")

    yield finding(
        "share",
        "SLOT's loss on ×, as a share of ROW's (%)",
        share(slot, "change"),
        at_least(75),
        control("SLOT on random subsets", share(random, "small_change")),
        paper="91",
        note=_untagged_note(times),
    )
    yield finding(
        "collateral",
        "SLOT's largest loss on another operator (points)",
        collateral(slot),
        below(5),
        control("SLOT on random subsets", collateral(random), should_hold=True),
        paper="3.6",
        note=_untagged_note(times),
    )


@claim_on(PHASED, "P15", "zeroing the rows tagged + is specific to +", evidence="figure_08_knockouts")
def plus_circuit(knockouts: xr.Dataset) -> Iterator[Finding]:
    plus = _circuit(knockouts, "plus")
    yield finding(
        "as_published",
        "Spec of ROW on +, less one RANDOM draw's (points)",
        plus["specificity"].sel(intervention="ROW") - plus["specificity"].sel(intervention="RANDOM"),
        above(0),
        paper="8.7",
        note=_untagged_note(plus),
    )
    yield _against_null("controlled", plus)


@claim_on(
    PHASED, "P17", "steering flips 8 of 12 pairs above 20%, and 3 above 40%", evidence="figure_10_steering"
)
def steering(flips: xr.Dataset) -> Iterator[Finding]:
    within = Range(0, flips.sizes["pair"], few=True)
    for level, count in ((20, 8), (40, 3)):
        pairs = (flips[["rate", "random_rate", "constant_rate"]] > level).sum("pair")
        beats_constant = ((flips["rate"] > level) & (flips["rate"] > flips["constant_rate"])).sum("pair")
        for version in VERSIONS:
            yield finding(
                f"above_{level}.{version}",
                f"pairs that flip above {level}%",
                pairs["rate"].sel(version=version),
                at_least(count),
                control("random directions", pairs["random_rate"].sel(version=version), within),
                control("constant answer", pairs["constant_rate"].sel(version=version), within),
                reference(
                    "pairs that also beat the constant answer",
                    beats_constant.sel(version=version),
                    within=within,
                ),
                within=within,
                paper=str(count),
            )


@claim_on(PHASED, "P25", "− and ÷ have no specific circuit", evidence="figure_08_knockouts")
def no_circuit(knockouts: xr.Dataset) -> Iterator[Finding]:
    for op in ("minus", "divide"):
        yield _against_null(op, knockouts.sel(target=op), specific=False)
