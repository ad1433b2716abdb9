"""Findings as rows of the scoreboard."""

import re
from collections.abc import Iterable, Iterator, Sequence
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
    """One row of the scoreboard.

    `claim` is one sentence for the CSV file; the report sets `says`, `test` and `note` apart.
    """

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
    """The row of a claim that this run could not measure."""
    return Row(
        id=claim.id,
        study=study,
        claim=f"{claim.says} {note}".strip(),
        says=claim.says,
        evidence=claim.evidence,
        datasets=claim.reads,
        note=note,
    )


def in_order(board: Iterable[Row]) -> list[Row]:
    """Sort rows by claim number, so that M2 comes before M10. A claim's parts keep their order."""
    return sorted(board, key=_claim_number)


def _claim_number(row: Row) -> list[int]:
    claim_id = row.id.split(".")[0]
    return [int(digits) for digits in re.findall(r"\d+", claim_id)]


def _row(claim: Claim, finding: Finding, study: str, verdicts: bool) -> Row:
    estimate, criterion, controls = finding.estimate, finding.criterion, finding.controls
    should_fail = [
        control
        for control in controls
        if isinstance(control, Control) and control.estimate.value is not None and not control.should_hold
    ]
    matched = [control.name for control in should_fail if _meets(control, control.criterion or criterion)]
    doubts = _doubts(finding)
    verdict = criterion.verdict(estimate) if verdicts else NOT_RUN
    if doubts and verdict != NOT_RUN:
        verdict = "inconclusive"
    open_by_interval = verdict == "inconclusive" and not doubts
    to_settle = networks_to_settle(estimate, criterion) if open_by_interval else None
    leans = ""
    if to_settle and estimate.value is not None:
        leans = "holds" if estimate.value in criterion else "differs"
    test = f"{finding.measure}: {criterion}"
    note = " ".join(_notes(finding, verdict, control_passes=bool(matched)))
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
        leans=leans,
    )


def _doubts(finding: Finding) -> list[str]:
    """The reasons why a finding is inconclusive, whatever its number."""
    doubts = [finding.unsettled] if finding.unsettled else []
    references = [control for control in finding.controls if isinstance(control, Reference)]
    if any(reference.must and not _meets(reference, reference.must) for reference in references):
        doubts.append("The instrument failed its check.")
    return doubts


def _notes(finding: Finding, verdict: str, control_passes: bool) -> Iterator[str]:
    """The sentences that a reader needs beside a row's verdict."""
    estimate = finding.estimate
    if finding.note:
        yield finding.note
    if finding.cannot_fail:
        yield f"This cannot fail: {finding.cannot_fail}"
    if estimate.undefined:
        too_many = ", which is more than a third" if estimate.unrepresentative else ""
        yield f"Undefined on {estimate.undefined} of the networks{too_many}."
    if estimate.lost_draws:
        yield f"No interval: {estimate.lost_draws:.0%} of the resamples are undefined."
    if verdict.startswith(PROVISIONAL) and estimate.networks >= FEWEST_FOR_INTERVAL:
        yield "No interval: the networks agree exactly, or are too few to resample."
    if estimate.certain:
        yield "No interval is needed: this is mathematics, or fixed by the architecture."
    if control_passes and verdict.endswith("holds"):
        yield "A control that should fail holds too, so this shows little."
    if estimate.value is not None:
        yield from _doubts(finding)


def _meets(control: Control | Reference, criterion: Criterion) -> bool:
    return control.estimate.value is not None and control.estimate.value in criterion


def _control_text(control: Control | Reference, criterion: Criterion) -> str:
    """A control in words, such as `untrained network: 0.14 (should fail, and does)`."""
    value = "not available" if control.estimate.value is None else f"{control.estimate:.4g}"
    if isinstance(control, Reference):
        must = "" if control.must is None else f" (must be {control.must})"
        return f"{control.name}: {value}{must}"
    if control.estimate.value is None:
        return f"{control.name}: {value}"
    expected = "hold" if control.should_hold else "fail"
    if control.criterion:
        expected += f" {control.criterion}"
    as_expected = _meets(control, control.criterion or criterion) == control.should_hold
    return f"{control.name}: {value} (should {expected}, {'and does' if as_expected else 'but does not'})"
