"""The jobs that make datasets: of each network, and then of a whole study."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from arithmoscope.errors import UserError
from arithmoscope.pipeline.job import File, Job
from arithmoscope.pipeline.network_jobs import IMAGES
from arithmoscope.schema import plain_settings
from arithmoscope.studies.cost import Cost, total_cost
from arithmoscope.studies.networks import Member, Training
from arithmoscope.studies.study import Study

if TYPE_CHECKING:
    from arithmoscope.pipeline.plan import Plan


def outside_note(plan: Plan, network: str) -> Job:
    """Describe the check of a user's outside model. Its note stands where a checkpoint would."""
    member = plan.measured(f"modular/{network}", "behaviour")[1]
    name = f"checkpoints/modular/{network}"
    return Job(
        "check_outside_model",
        name,
        [f"{name}.safetensors"],
        "check_outside_model.py",
        Cost(0.1, round(500 * member.size), 0),
        settings=plain_settings({"reading": member.reading}),
        files={"model": member.files},
    )


def analysis(plan: Plan, family: str, network: str, name: str) -> Job:
    study, member = plan.measured(f"{family}/{network}", name)
    return _analyses(plan, study, member, [name], f"datasets/{family}/{network}/{name}")


def cheap_analyses(plan: Plan, network: str) -> Job:
    """Describe the one job for those of a modular network's analyses that the catalogue runs `together`."""
    names = plan.studies["modular"].together
    study, member = plan.measured(f"modular/{network}", names[0])
    return _analyses(plan, study, member, names, f"datasets/modular/{network}")


def network_dataset(plan: Plan, study: Study, member: Member, name: str) -> File:
    folder = f"datasets/{study.family}/{member.name}"
    shares_a_job = name in study.together and member.trainings
    return File(plan.job(folder if shares_a_job else f"{folder}/{name}"), f"{folder}/{name}.nc")


def plain_analyses(plan: Plan, studies: Iterable[Study]) -> dict[Training, list[Job]]:
    """List those analyses of each modular network that read nothing but it, and run none of a user's code."""
    jobs = dict.fromkeys(
        network_dataset(plan, study, member, name).job
        for study in studies
        if study.family == "modular"
        for name in study.analyses
        for member in study.measured_by(name)
    )
    by_network: dict[Training, list[Job]] = {}
    for job in sorted(jobs, key=lambda job: job.name):  # which keeps a stopped twin's apart
        training = job.needs[0].job.training if len(job.needs) == 1 else None
        if training and not (job.user_files or training.design.sources):
            by_network.setdefault(training, []).append(job)
    return by_network


def study_dataset(plan: Plan, study: str, name: str) -> Job:
    """Describe the job that gathers one analysis of every network, or that makes a summary."""
    if name in plan.studies[study].analyses:
        return _gathering(plan, plan.studies[study], name)
    if name not in plan.studies[study].summaries:
        raise UserError(f"Nothing makes {name} for {study} at this scale and with these settings.")
    summary = plan.studies[study].summaries[name]
    return Job(
        "summarise",
        f"datasets/{study}/{name}",
        [f"datasets/{study}/{name}.nc"],
        "summarise.py",
        plan.studies[study].summary_costs[name],
        settings=summary.settings,
        modules=[summary.module],
        inputs={"datasets": study_datasets(plan, study, summary.reads)},
    )


def study_datasets(plan: Plan, study: str, names: Iterable[str]) -> list[File]:
    return [plan.job(f"datasets/{study}/{name}").record for name in names]


def _gathering(plan: Plan, study: Study, name: str) -> Job:
    members = study.measured_by(name)
    count = len(members)
    return Job(
        "gather_networks",
        f"datasets/{study.name}/{name}",
        [f"datasets/{study.name}/{name}.nc"],
        "gather_networks.py",
        Cost(0.05 + 0.001 * count, 500 + 2 * count, 0.05 * count),
        settings={
            "networks": [member.labels for member in members],
            "excluded": study.excluded_from(name),
            "dimensions": [*study.dimensions],
        },
        inputs={"datasets": [network_dataset(plan, study, member, name) for member in members]},
    )


def _analyses(plan: Plan, study: Study, member: Member, names: Sequence[str], job_name: str) -> Job:
    analyses = [study.analyses[name] for name in names]
    settings: dict[str, Any] = {name: part for entry in analyses for name, part in entry.settings.items()}
    earlier = [network_dataset(plan, study, member, name) for entry in analyses for name in entry.reads]
    checkpoints = [plan.checkpoint(training).record for training in member.trainings]
    inputs = {"earlier": earlier, "checkpoints": checkpoints}
    if study.family == "painting":
        rule, script = "analyse_painter", "analyse_painter.py"
        inputs["images"] = [plan.job(IMAGES).record]
    elif member.trainings:
        rule, script = "measure_modular" if len(names) > 1 else "analyse_modular", "analyse_modular.py"
        settings["stopped"] = member.stopped
    else:
        rule, script = "analyse_outside", "analyse_outside.py"
        has_note = member.reading is not None
        inputs["note"] = [plan.job(f"checkpoints/modular/{member.name}").record] if has_note else []
    sources = member.trainings[-1].design.sources if member.trainings else {}
    return Job(
        rule,
        job_name,
        [f"datasets/{study.family}/{member.name}/{name}.nc" for name in names],
        script,
        total_cost([study.analysis_cost(name, member) for name in names]),
        settings=settings,
        modules=[entry.module for entry in analyses],
        inputs=inputs,
        files={"model": member.files},
        seed=member.trainings[-1].seed if member.trainings else None,
        sources={part: file for part, file in sources.items() if part == "architecture"},
    )
