"""The jobs that bring several studies together: the scoreboard, the verdicts, the report and the pages."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arithmoscope.config.studies import PAPERS
from arithmoscope.pipeline.dataset_jobs import study_datasets
from arithmoscope.pipeline.exhibit_jobs import BRIEF, CLAIMS
from arithmoscope.pipeline.job import File, Job, with_suffixes
from arithmoscope.report.sources import METHODS, PUBLISHED_VERDICTS, TEMPLATES
from arithmoscope.schema import plain_settings
from arithmoscope.studies.recorded_settings import shared_and_varied

if TYPE_CHECKING:
    from arithmoscope.pipeline.plan import Plan


def scoreboard(plan: Plan) -> Job:
    claims = [plan.job(f"tables/{study}/claims").record for study in PAPERS]
    outputs = with_suffixes("tables/claims", CLAIMS)
    return Job(
        "scoreboard", "tables/claims", outputs, "write_scoreboard.py", BRIEF, inputs={"claims": claims}
    )


def verdicts(plan: Plan) -> Job:
    """Describe the reading of the papers' own claims, and of each other recipe that is ready."""
    repeats = [name for name in plan.ready_studies if plan.studies[name].description["repeats"]]
    claims = [plan.job(f"tables/{study}/claims").record for study in (*PAPERS, *repeats)]
    outputs = with_suffixes("tables/verdicts", CLAIMS)
    return Job(
        "verdicts",
        "tables/verdicts",
        outputs,
        "write_verdicts.py",
        BRIEF,
        settings={"scale": plan.settings.scale},
        inputs={"claims": claims},
        files={"published": _published(plan, PAPERS)},
    )


def html_report(plan: Plan, target: str | None) -> Job:
    """Describe a target's report. The main one has both papers, and whichever other studies are ready."""
    studies = plan.studies_of(target) if target else [*dict.fromkeys([*PAPERS, *plan.ready_studies])]
    name = f"report/{target}/index" if target else "report/index"
    datasets = [study_datasets(plan, study, plan.studies[study].datasets) for study in studies]
    return Job(
        "html_report",
        name,
        with_suffixes(name, (".json", ".html")),
        "write_report.py",
        BRIEF,
        settings={
            "scale": plan.settings.scale,
            "studies": [plan.studies[study].description for study in studies],
            "sections": plain_settings({study: _settings_of(plan, study) for study in studies}),
        },
        inputs={
            "scoreboard": [] if target else [File(plan.job("tables/claims"), "tables/claims.csv")],
            **exhibits(plan, studies),
            "datasets": [file for files in datasets for file in files],
        },
        files={
            "templates": sorted(TEMPLATES.glob("report.*")),
            "methods": METHODS,
            "published": _published(plan, studies),
        },
    )


def _published(plan: Plan, studies: Sequence[str]) -> list[Path]:
    """List the file of published readings, if these studies may show them."""
    return [PUBLISHED_VERDICTS] if plan.settings.scale != "smoke" and {*PAPERS} & {*studies} else []


def _settings_of(plan: Plan, name: str) -> Any:
    """Give a paper's section of the config. Any other study's networks have settings of their own."""
    if name in PAPERS:
        return getattr(plan.settings, name)
    study = plan.studies[name]
    recorded = [{"seed": training.seed, **training.design.plain} for training in study.trainings]
    return shared_and_varied(recorded) | {"analysis": study.sections}


def publication(plan: Plan) -> Job:
    """Describe the Markdown pages. They lie where nothing watches them, so each run has its own."""
    ready = plan.ready_studies
    checkpoints = {study: plan.checkpoints_of(study) for study in ready}
    settings = {
        "run": plan.settings,
        "asked_by": plan.run,
        "studies": [plan.studies[study].description for study in ready],
        "order": [*plan.studies],
        "kept": [study for study in ready if any(map(plan.fingerprints.is_kept, checkpoints[study]))],
        "checkpoints": {study: [str(plan.path(job.record)) for job in checkpoints[study]] for study in ready},
    }
    return Job(
        "publish_results",
        "published",
        ["published.json"],
        "publish_results.py",
        BRIEF,
        settings=plain_settings(settings),
        inputs=exhibits(plan, ready),
    )


def exhibits(plan: Plan, studies: Sequence[str]) -> dict[str, list[File]]:
    """List the files of some studies' claims, figures and tables."""
    names = [plan.exhibit_names(study) for study in studies]
    return {
        kind: [file for of_study in names for name in of_study[kind] for file in plan.job(name).results]
        for kind in ("claims", "figures", "tables")
    }
