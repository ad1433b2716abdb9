"""Findings as rows of the scoreboard."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from arithmoscope.claims.claim import Claim, Control, Finding, Reference
from arithmoscope.claims.criterion import NOT_RUN, PROVISIONAL, Criterion, PapersNumber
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
MATCHED, TOO_FEW, OTHER_RECIPE = "control matches", "too few networks", "other recipe"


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
    control_passes: bool | None = None  # whether a control that should fail does as well
    matched: str = ""  # the names of those that do
    criterion: str = ""
    cannot_fail: str = ""
    primary: bool = False
    condition: str = ""
    counts_as: str = NOT_RUN  # in the claim's reading: its verdict, or why that is set aside
    agrees: bool = False  # whether the mean meets the criterion, whatever its interval
    predicted: tuple[float, float] | None = None  # where the number of one more network would fall
    paper_predicted: bool | None = None  # whether the paper's number lies there, or is bettered
    paper_bettered: bool = False  # whether all of that range is better than the paper's number
    paper_miss: float | None = None  # our mean, less the paper's number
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
    should_fail = _should_fail(finding)
    matched = [control.name for control in should_fail if _passes(control, finding.effect_of or finding)]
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
    number = criterion if isinstance(criterion, PapersNumber) else finding.number
    return Row(
        id=_join(claim.id, finding.part, finding.variant),
        study=study,
        claim=f"{claim.says} [{test}] {note}".strip(),
        says=claim.says,
        evidence=claim.evidence,
        datasets=claim.reads,
        test=test,
        note=note,
        paper=finding.paper or (f"{number.value:.4g}" if number else ""),
        measured=estimate.value,
        low=estimate.low,
        high=estimate.high,
        networks=estimate.networks,
        control="; ".join(_control_text(control, finding) for control in controls),
        control_passes=bool(matched) if should_fail else None,
        matched=", ".join(matched),
        criterion=str(criterion),
        cannot_fail=finding.cannot_fail,
        primary=finding.primary and not finding.cannot_fail,
        condition=finding.condition,
        counts_as=_counts_as(finding, verdict, bool(matched)) if verdicts else NOT_RUN,
        agrees=estimate.value is not None and estimate.value in criterion,
        predicted=estimate.predicted,
        paper_predicted=number.verdict(estimate) == "holds" if number and estimate.predicted else None,
        paper_bettered=number is not None and number.is_bettered(estimate),
        paper_miss=estimate.value - number.value if number and estimate.value is not None else None,
        twin=_join(claim.id, finding.part),
        recipe=finding.recipe,
        verdict=verdict,
        to_settle=to_settle,
        leans=leans,
    )


def _join(*parts: str) -> str:
    return ".".join(filter(None, parts))


def _counts_as(finding: Finding, verdict: str, is_matched: bool) -> str:
    """A row counts only if it is of the authors' recipe, and on enough networks to reach either verdict."""
    estimate = finding.estimate
    if verdict == NOT_RUN and not estimate.networks:  # with some, they are too few to give a number
        return NOT_RUN
    if not finding.is_by_authors_recipe:
        return OTHER_RECIPE
    lacks_values = estimate.unrepresentative or estimate.lost_draws
    if lacks_values and estimate.networks + estimate.undefined >= FEWEST_FOR_INTERVAL:
        return "inconclusive"
    if estimate.has_no_spread:  # the networks are enough, and yet give no interval
        verdict = "inconclusive"
    elif lacks_values or not finding.criterion.can_settle(estimate):
        return TOO_FEW
    if stated := finding.effect_of:
        number_holds = (stated.number or stated.criterion).verdict(stated.estimate) == "holds"
        return MATCHED if is_matched and number_holds else verdict
    return MATCHED if is_matched and verdict == "holds" else verdict


def _should_fail(finding: Finding) -> list[Control]:
    """The controls that were measured and should do worse. An effect has only the one it contrasts with."""
    controls = [finding.effect_of.first_control] if finding.effect_of else finding.controls
    measured = [item for item in controls if isinstance(item, Control) and item.estimate.value is not None]
    return [control for control in measured if not control.should_hold]


def _passes(control: Control, finding: Finding) -> bool:
    assert control.estimate.value is not None
    if control.criterion or control.should_hold:
        return _meets(control, control.criterion or finding.criterion)
    return finding.criterion.is_matched(finding.estimate, control.estimate.value)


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
        yield f"No interval is needed, since {estimate.certain}."
    if control_passes and verdict.endswith("holds"):
        yield "A control that should fail does as well, so this shows little."
    if estimate.value is not None:
        yield from _doubts(finding)


def _meets(control: Control | Reference, criterion: Criterion) -> bool:
    return control.estimate.value is not None and control.estimate.value in criterion


def _control_text(control: Control | Reference, finding: Finding) -> str:
    """A control in words, such as `untrained network: 0.14 (should do worse, and does)`."""
    value = "not available" if control.estimate.value is None else f"{control.estimate:.4g}"
    if isinstance(control, Reference):
        must = "" if control.must is None else f" (must be {control.must})"
        return f"{control.name}: {value}{must}"
    if control.estimate.value is None:
        return f"{control.name}: {value}"
    expected = "hold" if control.should_hold else "fail" if control.criterion else "do worse"
    if control.criterion:
        expected += f" {control.criterion}"
    as_expected = _passes(control, finding) == control.should_hold
    return f"{control.name}: {value} (should {expected}, {'and does' if as_expected else 'but does not'})"
