"""Give a second name to a network that two studies ask for."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.store.atomic import copy_atomically

    copy_atomically(job.inputs["original"][0], job.output)
