"""One analysis of every network, joined along `network`."""

from typing import Any

from arithmoscope.pipeline.running import run_job

snakemake: Any  # Snakemake defines it before this script runs

with run_job(snakemake) as job:
    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.studies.gather import gather_files

    dataset = gather_files(job.inputs["datasets"], **job.settings)
    write_dataset(job.output, dataset, job.provenance)
