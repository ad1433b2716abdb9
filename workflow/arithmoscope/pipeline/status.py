"""What is done, what is stale and why, and what is left."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from arithmoscope.errors import UserError
from arithmoscope.pipeline.job import Cost, Job
from arithmoscope.pipeline.plan import Plan, upstream


def due(plan: Plan, target: str) -> dict[Job, str]:
    """The jobs that a run would do, each with why it is stale, or "" if its result is not there.

    Like Snakemake, this leaves out a missing file that nothing due needs, as the checkpoints are where only
    the datasets were copied.
    """
    jobs = upstream(plan.targets[target])
    missing = {job for job in jobs if not all((plan.root / output).exists() for output in job.outputs)}
    found = {job: why for job in jobs if (why := plan.ledger.why_stale(job))}
    found |= {job: "" for job in plan.targets[target] if job in missing and job not in found}
    size = -1
    while size != len(found):
        size = len(found)
        for job in reversed(jobs):
            found |= {
                need: "" for need in job.needs if job in found and need in missing and need not in found
            }
        for job in jobs:
            if job not in found and job not in missing and any(need in found for need in job.needs):
                found[job] = "inputs changed"
    return found


def described(plan: Plan, target: str) -> str:
    if target not in plan.targets:
        raise UserError(f"There is no target {target}. There are: {', '.join(plan.targets)}.")
    todo = due(plan, target)
    states: dict[str, Counter[str]] = defaultdict(Counter)
    jobs = upstream(plan.targets[target])
    for job in jobs:
        states[job.rule]["done" if job not in todo else "stale" if todo[job] else "left"] += 1
    lines = [f"{plan.root}", "", f"{'rule':<16}{'done':>7}{'stale':>7}{'left':>7}"]
    lines += [f"{rule:<16}{n['done']:>7}{n['stale']:>7}{n['left']:>7}" for rule, n in states.items()]
    stale: dict[tuple[str, str], list[str]] = defaultdict(list)
    for job, why in todo.items():
        if why:
            stale[job.rule, why].append(job.record)
    if stale:
        lines += ["", "Stale:", *(f"  {why}: {_some(records)}" for (_, why), records in stale.items())]
    if part_way := [job.record for job in todo if (plan.root / job.record).with_suffix(".resume").exists()]:
        lines += ["", f"Started, with a saved state: {_some(part_way)}"]
    if absent := [job.record for job in jobs if job not in todo and not (plan.root / job.record).exists()]:
        lines += ["", f"Absent, but counted as done because nothing needs them: {_some(absent)}"]
    last = f"To do: {len(todo):,} jobs, {spelled(total(todo))}." if todo else "Nothing to do."
    return "\n".join([*lines, "", last])


def total(jobs: Collection[Job]) -> Cost:
    """The cost of these jobs, and of the blocks that do their work."""
    costs = [job.cost for job in (*jobs, *{job.block for job in jobs if job.block})]
    return Cost(sum(c.minutes for c in costs), max(c.mem_mb for c in costs), sum(c.disk_mb for c in costs))


def spelled(cost: Cost) -> str:
    hours = cost.minutes / 60
    return (
        f"about {hours:,.{2 if hours < 1 else 1}f} core-hours and {cost.disk_mb / 1000:,.2f} GB of disk, "
        f"with up to {cost.mem_mb / 1000:,.1f} GB of memory a job"
    )


def _some(records: Sequence[str]) -> str:
    return records[0] + (f" and {len(records) - 1:,} more" if len(records) > 1 else "")
