"""What is done, what is stale and why, and what is left. Snakemake's own `--summary` says what would run."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from arithmoscope.cli.snakemake_calls import ask_snakemake
from arithmoscope.errors import UserError
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.keep import KEEP_HINT, could_be_kept
from arithmoscope.pipeline.network_jobs import COPYING
from arithmoscope.pipeline.plan import Plan
from arithmoscope.store.provenance import Provenance, library_versions, mixed_versions
from arithmoscope.studies.cost import Cost, total_cost


def describe_status(plan: Plan, config: Mapping[str, Any], target: str) -> str:
    is_due = _summary(plan, config, target)
    due = [job for job in is_due if is_due[job]]
    done = [job for job in is_due if not is_due[job]]
    parts = [str(plan.root), _table(plan, is_due), *_describe_files(plan, due, done)]
    parts += [*_describe_libraries(plan, done), _describe_work(plan, due)]
    if target == "all" and plan.sweeps:
        parts.append("\n  ".join(["Outside the default run:", *_describe_sweeps(plan, config)]))
    return "\n\n".join(parts)


def _summary(plan: Plan, config: Mapping[str, Any], target: str) -> dict[Job, bool]:
    """Ask Snakemake for each of our jobs that a target needs, and whether it would run."""
    lines = ask_snakemake(config, "--summary", "--", target).splitlines()
    table = lines[next(index for index, line in enumerate(lines) if line.startswith("output_file\t")) :]
    is_due = {}
    for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
        output = Path(row["output_file"] or "")
        if output.is_relative_to(plan.root):
            with suppress(UserError):  # the rule is a user's own
                job = plan.job(_job_name(row["rule"], output.relative_to(plan.root)))
                is_due[job] = row["plan"] == "update pending"
    return is_due


def _job_name(rule: str, output: Path) -> str:
    if rule in ("measure_modular", "export"):
        return output.parent.as_posix()
    if rule == "name_sweep":
        return f"sweeps/{output.stem}"
    return output.with_suffix("").as_posix()


def _table(plan: Plan, is_due: Mapping[Job, bool]) -> str:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for job in sorted(is_due, key=_depth):
        if not is_due[job]:
            counts[job.rule]["done"] += 1
        else:
            counts[job.rule]["stale" if plan.staleness.exists(job) else "left"] += 1
    rows = [f"{rule:<20}{n['done']:>7}{n['stale']:>7}{n['left']:>7}" for rule, n in counts.items()]
    return "\n".join([f"{'rule':<20}{'done':>7}{'stale':>7}{'left':>7}", *rows])


def _describe_files(plan: Plan, due: Sequence[Job], done: Sequence[Job]) -> Iterator[str]:
    stale: dict[tuple[str, str], list[Job]] = defaultdict(list)
    for job in sorted(due, key=_depth):
        if plan.staleness.exists(job):
            changes = plan.staleness.changes(job)
            stale[job.rule, changes[0].why if changes else "inputs changed"].append(job)
    if stale:
        yield "\n  ".join(["Stale:", *(_reason(why, jobs) for (_, why), jobs in stale.items())])
    if any(could_be_kept(plan, job) for job in due):
        yield KEEP_HINT
    if begun := [job for job in due if plan.path(job.record).with_suffix(".resume").exists()]:
        yield f"Started, with a saved state: {_name_some(begun)}"
    if absent := [job for job in done if not plan.staleness.exists(job)]:
        yield f"Absent, but counted as done because nothing needs them: {_name_some(absent)}"


def _reason(why: str, jobs: Sequence[Job]) -> str:
    names_its_file = why.startswith(("damaged", "missing"))
    return why if names_its_file else f"{why}: {_name_some(jobs)}"


def _name_some(jobs: Sequence[Job]) -> str:
    first = min(job.outputs[0] for job in jobs)
    return first if len(jobs) == 1 else f"{first} and {len(jobs) - 1:,} more"


def _describe_libraries(plan: Plan, done: Sequence[Job]) -> Iterator[str]:
    stored = [plan.staleness.provenance(job) for job in done if plan.staleness.exists(job)]
    if mixed := mixed_versions(stored):
        yield f"These results come from different library versions: {mixed}."
    elif mixed := mixed_versions([*stored, Provenance(libraries=library_versions())]):
        yield f"These results come from other library versions than are installed here: {mixed}."


def _describe_sweeps(plan: Plan, config: Mapping[str, Any]) -> Iterator[str]:
    for sweep in plan.sweeps:
        due = [job for job, is_due in _summary(plan, config, sweep).items() if is_due]
        yield f"{sweep}: {_describe_work(plan, due)}"


def _describe_work(plan: Plan, due: Sequence[Job]) -> str:
    if not due:
        return "Nothing to do."
    trained = {job for job in due if plan.staleness.needs_training(job)}
    stored = {job for job in due if job.training and not job.is_copy} - trained
    costs = [_copying(job) if job in stored else job.cost for job in due]
    sentences = [f"To do: {len(due):,} jobs, {total_cost(costs)}."]
    if trained:
        sentences.append(f"It trains {len(trained):,} checkpoints.")
    if stored:
        sentences.append(f"It takes {len(stored):,} checkpoints from the store.")
    return " ".join(sentences)


def _copying(job: Job) -> Cost:
    return replace(COPYING, disk_mb=job.cost.disk_mb / 2)


@cache
def _depth(job: Job) -> int:
    """Count the jobs in the longest chain that leads to this one."""
    return 1 + max((_depth(file.job) for file in job.needs), default=0)
