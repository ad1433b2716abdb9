"""Operator circuits: tags, knock-outs and steering (Section 7)."""

from collections.abc import Iterator

import xarray as xr

from arithmoscope.claims.claim import Finding, control, reference
from arithmoscope.claims.criterion import (
    above,
    at_least,
    at_most,
    below,
    paper_has,
    paper_reaches,
    paper_stays_under,
)
from arithmoscope.claims.intervals import PERCENT, SHARE, Range, percent_of
from arithmoscope.studies.painting import published
from arithmoscope.studies.painting.claims.findings import PHASED, VERSIONS, claim_on, finding
from arithmoscope.studies.painting.selection import SIGN

# By how much the weaker of the paper's two circuits passes a random subset, in points of Spec.
WEAKEST_CIRCUIT = published.SPECIFICITY["plus", "ROW"] - published.SPECIFICITY["plus", "RANDOM"]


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
        primary=specific,  # to miss a null is no proof that there is no circuit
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
        paper_has(100 * 123 / published.UNITS),
        control("random rows", random, within),
        within=within,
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
        primary=False,
        number=paper_reaches(published.SPECIFICITY["times", "ROW"]),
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
    harm, sparing = "the harm to ×", "the sparing of the other operators"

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
        primary=False,
        condition=harm,
        number=paper_reaches(91, 0.5),
        note=_untagged_note(times),
    )
    yield finding(
        "collateral",
        "SLOT's largest loss on another operator (points)",
        collateral(slot),
        below(5),
        control("SLOT on random subsets", collateral(random), should_hold=True),
        primary=False,
        condition=sparing,
        number=paper_stays_under(3.6),
        note=_untagged_note(times),
    )
    yield finding(
        "share.effect",
        "SLOT's loss on × as a share of ROW's, less that of SLOT on random subsets (points)",
        share(slot, "change") - share(random, "small_change"),
        above(0),
        condition=harm,
        note=_untagged_note(times),
    )
    yield finding(
        "collateral.effect",
        "ROW's largest loss on another operator, less SLOT's (points)",
        collateral(times["change"].sel(intervention="ROW")) - collateral(slot),
        above(0),
        condition=sparing,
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
        primary=False,
        number=paper_reaches(WEAKEST_CIRCUIT),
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
                primary=False,
                number=paper_reaches(count),
            )
    rates = flips[["rate", "random_rate", "constant_rate"]].mean("pair")
    for version in VERSIONS:
        mean = rates.sel(version=version)
        for part, name in (("random", "random directions"), ("constant", "the best constant answer")):
            yield finding(
                f"over_{part}.{version}",
                "the mean rate of flips over the 12 pairs, less the control's (points)",
                mean["rate"] - mean[f"{part}_rate"],
                above(0),
                reference("that mean rate (%)", mean["rate"], within=PERCENT),
                condition=f"the lead over {name}",
            )


@claim_on(PHASED, "P25", "− and ÷ have no specific circuit", evidence="figure_08_knockouts")
def no_circuit(knockouts: xr.Dataset) -> Iterator[Finding]:
    for op in ("minus", "divide"):
        knockout = knockouts.sel(target=op)
        yield _against_null(op, knockout, specific=False)
        yield finding(
            f"{op}.equivalence",
            f"Spec of ROW on {SIGN[op]} less its null's mean, beside the paper's weakest circuit (points)",
            knockout["small_specificity"].sel(intervention="ROW", drop=True)
            - knockout["null_specificity"].sel(edit="ROW", drop=True).mean("draw"),
            below(WEAKEST_CIRCUIT),
            condition=SIGN[op],
            paper="no circuit",
            note=_untagged_note(knockout),
        )
