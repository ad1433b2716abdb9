"""The files that the Snakefile's targets ask for."""

from collections.abc import Iterable

from arithmoscope.errors import UserError
from arithmoscope.pipeline.dataset_jobs import study_datasets
from arithmoscope.pipeline.job import File
from arithmoscope.pipeline.plan import Plan
from arithmoscope.pipeline.report_jobs import exhibits
from arithmoscope.studies.painting.population import exported_painter
from arithmoscope.studies.sweeps.catalogue import PREFIX


def products(plan: Plan, target: str) -> list[str]:
    """List the datasets, claims, figures and tables of a target's studies."""
    studies = plan.studies_of(target)
    if not studies:
        raise UserError("The config has no `sweeps:`. docs/sweeps.md shows how to write one.")
    files = [file for study in studies for file in study_datasets(plan, study, plan.studies[study].datasets)]
    for kind in exhibits(plan, studies).values():
        files += kind
    for study in studies:
        if study in plan.sweeps:
            files += plan.job(f"sweeps/{study.removeprefix(PREFIX)}").results
    return paths(plan, files)


def checkpoints(plan: Plan, target: str) -> list[str]:
    return paths(
        plan, (job.record for study in plan.studies_of(target) for job in plan.checkpoints_of(study))
    )


def onnx_graphs(plan: Plan) -> list[str]:
    """List the export's files. Where only the datasets were copied, it is not worth training for again."""
    painting = plan.studies["painting"]
    if exported_painter(painting) is None:
        return []
    export = plan.job("export")
    if not all(plan.path(file).exists() for file in export.needs):
        datasets = study_datasets(plan, "painting", painting.datasets)
        if all(plan.staleness.is_current(file.job) for file in datasets):
            return []
    return paths(plan, export.results)


def paths(plan: Plan, files: Iterable[File]) -> list[str]:
    root = plan.root.as_posix()
    return [f"{root}/{file.name}" for file in files]
