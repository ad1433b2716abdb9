"""Train those networks of a block that the store lacks."""

from typing import Any

from arithmoscope.pipeline.running import RunningJob, job_process

snakemake: Any  # Snakemake defines it before this script runs

with job_process(snakemake, snakemake.params.orders[0][0].root):
    from arithmoscope.pipeline.training import train_missing

    for at_once in snakemake.params.orders:
        train_missing([*map(RunningJob, at_once)], gpu=bool(snakemake.resources.gpu))
