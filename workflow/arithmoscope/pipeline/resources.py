"""What a job asks a cluster for, and which jobs share one submission."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from arithmoscope.config.settings import Slurm
from arithmoscope.pipeline.job import Job
from arithmoscope.studies.cost import Cost

SNAKEMAKE_MB = 400  # for the two Snakemake processes that a cluster runs around each job
# Assumed, not measured: a GPU does the work of this many cores, after this many minutes of compiling.
GPU_SPEED, GPU_START = 20, 2
GPU_HOST_MB = 4000  # also assumed: what CUDA's libraries and its compiler take of the host's memory
# Each rule's kind of group. A profile offers groups of a kind under names such as `training_20`.
# A rule that is listed here must also say `group: job_group`.
GROUPS = {
    **dict.fromkeys(["train_modular", "check_outside_model"], "training"),
    **dict.fromkeys(["measure_modular", "analyse_modular", "analyse_outside", "analyse_painter"], "analyses"),
    **dict.fromkeys(["gather_networks", "summarise"], "gathering"),
    **dict.fromkeys(["figure", "table", "judge"], "report"),
}


class Request(NamedTuple):
    """A job's first request. Snakemake adds up the minutes of a group, so `most_minutes` is its share."""

    mem_mb: int
    minutes: int
    most_minutes: int | None
    group: str | None = None

    def memory(self, attempt: int) -> int:
        return self.mem_mb * attempt

    def runtime(self, attempt: int) -> int:
        return min(self.minutes * attempt, self.most_minutes or self.minutes * attempt)


def request_alone(cost: Cost, slurm: Slurm, gpu: bool = False) -> Request:
    """Ask for one job's estimate, with room for a slower machine."""
    minutes = GPU_START + cost.minutes / GPU_SPEED if gpu else cost.minutes
    limit = (slurm.gpu_max_minutes if gpu else None) or slurm.max_minutes
    mem_mb = cost.mem_mb + SNAKEMAKE_MB + (GPU_HOST_MB if gpu else 0)
    return Request(mem_mb, math.ceil(2 + 3 * minutes), limit)


def request(job: Job, slurm: Slurm, sizes: Mapping[str, int], gpu: bool = False) -> Request:
    """Put a job in the largest group of its kind, among the profile's `sizes`, that fits the partition."""
    alone = request_alone(job.cost, slurm, gpu)
    kind = _kind(job)
    # Snakemake joins the jobs of a group that need each other, which would make it larger than its size.
    if kind is None or any(_kind(file.job) == kind for file in job.needs):
        return alone
    minutes = alone.minutes - 1  # a group starts only once
    offered = [group for group in sizes if group.startswith(f"{kind}_")]
    for group in sorted(offered, key=sizes.__getitem__, reverse=True):
        share = alone.most_minutes // sizes[group] if alone.most_minutes else None
        if share is None or minutes <= share:
            return Request(alone.mem_mb, minutes, share, group)
    return alone


def _kind(job: Job) -> str | None:
    """Name a job's kind of group. A painter's copy has none, since its later phases may wait for it."""
    return "copies" if job.is_copy and job.rule == "train_modular" else GROUPS.get(job.rule)


def queue(slurm: Slurm, gpu: bool = False) -> dict[str, str]:
    """Say where a job goes on SLURM. What the config leaves empty is left to the cluster."""
    partition = (slurm.gpu_partition if gpu else None) or slurm.partition
    asked = {"slurm_account": slurm.account, "slurm_partition": partition, "qos": slurm.qos}
    return {name: value for name, value in asked.items() if value}
