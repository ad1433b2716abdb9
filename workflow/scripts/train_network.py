"""Put one network at its path, and train it first unless it is in the store."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.pipeline.training import put_in_place, train_missing

    if job.order.storing and job.order.storing.trains:
        train_missing([job], gpu=bool(snakemake.resources.gpu))
    put_in_place(job.order)
