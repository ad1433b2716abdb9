"""Findings as rows of the scoreboard."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arithmoscope.claims.claim import Claim, Control, Finding, Reference
from arithmoscope.claims.criterion import NOT_RUN, PROVISIONAL, Criterion
from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL
from arithmoscope.claims.settling import networks_to_settle

COLUMNS = (
    "id",
    "study",
    "claim",
    "paper",
    "measured",
    "low",
    "high",
    "networks",
    "control",
    "control_passes",
    "recipe",
    "verdict",
)


@dataclass(frozen=True, kw_only=True)
class Row:
    """`claim` is one sentence for the CSV file; the report sets `says`, `test` and `note` apart."""

    id: str
    study: str
    claim: str
    says: str
    evidence: str
    datasets: tuple[str, ...] = ()
    test: str = ""
    note: str = ""
    paper: str = ""
    measured: float | None = None
    low: float | None = None
    high: float | None = None
    networks: int = 0
    control: str = ""
    control_passes: bool | None = None  # whether a control that should fail meets the criterion too
    matched: str = ""  # the names of those that do
    criterion: str = ""
    cannot_fail: str = ""
    primary: bool = False
    twin: str = ""  # the id that it shares with the same row on networks that were trained otherwise
    recipe: str = ""
    verdict: str = NOT_RUN
    to_settle: int | None = None  # the networks that would, if it is inconclusive and that can be told
    leans: str = ""  # the verdict that it would then have


def rows(claim: Claim, findings: Sequence[Finding], study: str, verdicts: bool = True) -> list[Row]:
    """A row for each finding, or one that says `not run` if there is none."""
    return [_row(claim, finding, study, verdicts) for finding in findings] or [not_run(claim, study)]


def not_run(claim: Claim, study: str, note: str = "") -> Row:
    said = f"{claim.says} {note}".strip()
    return Row(
        id=claim.id,
        study=study,
        claim=said,
        says=claim.says,
        evidence=claim.evidence,
        datasets=claim.reads,
        note=note,
    )


def in_order(board: Iterable[Row]) -> list[Row]:
    """By claim number, so that M2 comes before M10. A claim's parts keep their order."""
    return sorted(board, key=lambda row: [int(digits) for digits in re.findall(r"\d+", row.id.split(".")[0])])


def _row(claim: Claim, finding: Finding, study: str, verdicts: bool) -> Row:
    estimate, criterion, controls = finding.estimate, finding.criterion, finding.controls
    judged = [
        (c, _meets(c, c.criterion or criterion))
        for c in controls
        if isinstance(c, Control) and c.estimate.value is not None
    ]
    should_fail = [(c.name, holds) for c, holds in judged if not c.should_hold]
    matched = [name for name, holds in should_fail if holds]
    failed = [c for c in controls if isinstance(c, Reference) and c.must and not _meets(c, c.must)]
    doubts = [finding.unsettled, "The instrument failed its check." if failed else ""]
    verdict = criterion.verdict(estimate) if verdicts else NOT_RUN
    if any(doubts) and verdict != NOT_RUN:
        verdict = "inconclusive"
    open_by_interval = verdict == "inconclusive" and not any(doubts)
    to_settle = networks_to_settle(estimate, criterion) if open_by_interval else None
    too_many = ", which is more than a third" if estimate.unrepresentative else ""
    notes = [
        finding.note,
        f"This cannot fail: {finding.cannot_fail}" if finding.cannot_fail else "",
        f"Undefined on {estimate.undefined} of the networks{too_many}." if estimate.undefined else "",
        f"No interval: {estimate.lost_draws:.0%} of the resamples are undefined."
        if estimate.lost_draws
        else "",
        "No interval: the networks agree exactly, or are too few to resample."
        if verdict.startswith(PROVISIONAL) and estimate.networks >= FEWEST_FOR_INTERVAL
        else "",
        "No interval is needed: this is mathematics, or fixed by the architecture."
        if estimate.certain
        else "",
        "A control that should fail holds too, so this shows little."
        if matched and verdict.endswith("holds")
        else "",
        *(doubts if estimate.value is not None else ()),
    ]
    test, note = f"{finding.measure}: {criterion}", " ".join(filter(None, notes))
    twin = ".".join(filter(None, (claim.id, finding.part)))
    return Row(
        id=".".join(filter(None, (twin, finding.variant))),
        study=study,
        claim=f"{claim.says} [{test}] {note}".strip(),
        says=claim.says,
        evidence=claim.evidence,
        datasets=claim.reads,
        test=test,
        note=note,
        paper=finding.paper,
        measured=estimate.value,
        low=estimate.low,
        high=estimate.high,
        networks=estimate.networks,
        control="; ".join(_control_text(control, criterion) for control in controls),
        control_passes=bool(matched) if should_fail else None,
        matched=", ".join(matched),
        criterion=str(criterion),
        cannot_fail=finding.cannot_fail,
        primary=finding.primary,
        twin=twin,
        recipe=finding.recipe,
        verdict=verdict,
        to_settle=to_settle,
        leans=("holds" if estimate.value in criterion else "differs")
        if to_settle and estimate.value is not None
        else "",
    )


def _meets(control: Control | Reference, criterion: Criterion) -> bool:
    return control.estimate.value is not None and control.estimate.value in criterion


def _control_text(control: Control | Reference, criterion: Criterion) -> str:
    """Such as `untrained network: 0.14 (should fail, and does)`."""
    value = "not available" if control.estimate.value is None else f"{control.estimate:.4g}"
    if isinstance(control, Reference):
        return f"{control.name}: {value}" + f" (must be {control.must})" * (control.must is not None)
    if control.estimate.value is None:
        return f"{control.name}: {value}"
    expected = ("hold" if control.should_hold else "fail") + f" {control.criterion}" * bool(control.criterion)
    as_expected = _meets(control, control.criterion or criterion) == control.should_hold
    return f"{control.name}: {value} (should {expected}, {'and does' if as_expected else 'but does not'})"
