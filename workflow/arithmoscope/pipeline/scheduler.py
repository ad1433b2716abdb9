"""Keeping Snakemake's scheduler from taking a core for itself."""

from typing import Any

DEFAULT_RATE = (100, 1)  # jobs, in seconds


def lift_rate_limit(workflow: Any) -> None:
    """Take away Snakemake's default limit on how fast local jobs start, which no profile can.

    Under any limit, each job that ends starts one more timer, and each timer has every waiting job looked at
    again every second. A limit that the user chose stays, as does one on submissions to a cluster.
    """
    limit = getattr(workflow.scheduling_settings, "max_jobs_per_timespan", None)
    if limit and (limit.max_jobs, limit.timespan) == DEFAULT_RATE and workflow.local_exec:
        workflow.scheduling_settings.max_jobs_per_timespan = None
