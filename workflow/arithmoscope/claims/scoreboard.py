"""Findings as rows of the scoreboard."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arithmoscope.claims.claim import Claim, Control, Finding, Reference
from arithmoscope.claims.criterion import NOT_RUN, Criterion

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
    control_passes: bool | None = None  # whether a control meets the criterion too
    recipe: str = ""
    verdict: str = NOT_RUN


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
    passes = [
        _meets(c, criterion) for c in controls if isinstance(c, Control) and c.estimate.value is not None
    ]
    failed = [c for c in controls if isinstance(c, Reference) and c.must and not _meets(c, c.must)]
    doubts = [finding.unsettled, "The instrument failed its check." if failed else ""]
    verdict = criterion.verdict(estimate) if verdicts else NOT_RUN
    if any(doubts) and verdict != NOT_RUN:
        verdict = "inconclusive"
    too_many = ", which is more than a third" if estimate.unrepresentative else ""
    notes = [
        finding.note,
        f"Undefined on {estimate.undefined} of the networks{too_many}." if estimate.undefined else "",
        f"No interval: {estimate.lost_draws:.0%} of the resamples are undefined."
        if estimate.lost_draws
        else "",
        "A control meets the criterion too, so meeting it shows little." if any(passes) else "",
        *(doubts if estimate.value is not None else ()),
    ]
    test, note = f"{finding.measure}: {criterion}", " ".join(filter(None, notes))
    return Row(
        id=".".join(filter(None, (claim.id, finding.part))),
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
        control="; ".join(_control_text(control) for control in controls),
        control_passes=any(passes) if passes else None,
        recipe=finding.recipe,
        verdict=verdict,
    )


def _meets(control: Control | Reference, criterion: Criterion) -> bool:
    return control.estimate.value is not None and control.estimate.value in criterion


def _control_text(control: Control | Reference) -> str:
    needs = (
        f" (must be {control.must})" if isinstance(control, Reference) and control.must is not None else ""
    )
    value = "not available" if control.estimate.value is None else f"{control.estimate:.4g}"
    return f"{control.name}: {value}{needs}"
