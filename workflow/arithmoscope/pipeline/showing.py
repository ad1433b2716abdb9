"""The jobs that show several studies at once: the scoreboard, a report, and the published pages."""

from collections.abc import Sequence
from typing import Any

from arithmoscope.config.settings import Settings
from arithmoscope.pipeline.job import Cost, Job
from arithmoscope.pipeline.study import STEPS, StudyJobs
from arithmoscope.report.sources import METHODS, TEMPLATES

BRIEF = Cost(0.03, 300)


def scoreboard(studies: Sequence[StudyJobs]) -> Job:
    outputs, claims = ("tables/claims.json", "tables/claims.csv"), [study.claims for study in studies]
    return Job("scoreboard", outputs, f"{STEPS}.scoreboard", inputs={"claims": claims}, cost=BRIEF)


def report(folder: str, studies: Sequence[StudyJobs], settings: Settings, board: Job | None = None) -> Job:
    datasets = {f"{study.name} datasets": [*study.datasets.values()] for study in studies}
    return Job(
        "html_report",
        (f"{folder}/index.json", f"{folder}/index.html"),
        f"{STEPS}.report",
        settings={"scale": settings.scale, "studies": _described(studies)},
        inputs={"scoreboard": [board] if board else [], **_shown(studies), **datasets},
        files={"templates": sorted(TEMPLATES.glob("report.*")), "methods": METHODS},
        cost=BRIEF,
    )


def publication(studies: Sequence[StudyJobs], settings: Settings, order: list[str], kept: list[str]) -> Job:
    """`order` names every study there is, and `kept` those with networks that earlier code made."""
    return Job(
        "publish_results",
        ("published.json",),
        f"{STEPS}.publish",
        settings={"run": settings, "studies": _described(studies), "order": order, "kept": kept},
        inputs=_shown(studies),
        cost=BRIEF,
    )


def _described(studies: Sequence[StudyJobs]) -> list[dict[str, Any]]:
    fields = ("name", "title", "family", "question", "repeats")
    return [{field: getattr(study, field) for field in fields} for study in studies]


def _shown(studies: Sequence[StudyJobs]) -> dict[str, list[Job]]:
    return {
        f"{study.name} {kind}": jobs
        for study in studies
        for kind, jobs in (("claims", [study.claims]), ("figures", study.figures), ("tables", study.tables))
    }
