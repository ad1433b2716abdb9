"""Train those seeds of a block that the store lacks, all at once."""

from typing import Any

from arithmoscope.pipeline.running import RunningJob, job_process

snakemake: Any  # Snakemake defines it before this script runs

with job_process(snakemake, snakemake.params.orders[0].root):
    from arithmoscope.pipeline.training import train_missing

    train_missing([*map(RunningJob, snakemake.params.orders)], gpu=bool(snakemake.resources.gpu))
